#include "app/select/model_file.h"

#include <curl/curl.h>
#include <openssl/sha.h>

#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <QUrl>
#include <array>

#include "app/files/atomic_file.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

constexpr const char* model_folder_key = "select/model_folder";

/// Empty if none is set.
QString first_variable(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (!qEnvironmentVariableIsEmpty(name)) return qEnvironmentVariable(name);
    }
    return {};
}

bool is_switched_on(const char* variable) {
    return QStringList{"1", "ON", "YES", "TRUE"}.contains(qEnvironmentVariable(variable).toUpper());
}

QString chosen_folder() {
    const QString folder = first_variable({"WARPSHOP_MODEL_DIR"});
    return folder.isEmpty() ? stored_model_folder() : folder;
}

QString hub_cache() {
    QString cache = first_variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"});
    for (const auto& [variable, rest] : {std::pair{"HF_HOME", "/hub"}, {"XDG_CACHE_HOME", "/huggingface/hub"}}) {
        if (cache.isEmpty() && !qEnvironmentVariableIsEmpty(variable)) cache = qEnvironmentVariable(variable) + rest;
    }
    if (cache.isEmpty()) cache = "~/.cache/huggingface/hub";
    return cache.startsWith("~/") ? QDir::homePath() + cache.mid(1) : cache;
}

QString hub_endpoint() {
    const QString endpoint = first_variable({"HF_ENDPOINT"});
    return endpoint.isEmpty() ? "https://huggingface.co" : endpoint.chopped(endpoint.endsWith('/') ? 1 : 0);
}

/// OpenSSL's is many times faster than Qt's, and the model is checked each time that it is loaded.
QByteArray digest_of(const std::string& bytes) {
    QByteArray digest(SHA256_DIGEST_LENGTH, 0);
    SHA256(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), reinterpret_cast<uint8_t*>(digest.data()));
    return digest.toHex();
}

QString size_fault(const ModelFile& file, qint64 bytes) {
    return bytes == file.bytes ? QString() : QString("it has %1 bytes, and should have %2").arg(bytes).arg(file.bytes);
}

QString content_fault(const ModelFile& file, const std::string& bytes) {
    if (std::ssize(bytes) != file.bytes) return size_fault(file, std::ssize(bytes));
    return digest_of(bytes) == file.sha256 ? "" : "its SHA-256 is not the model's";
}

struct Download {
    const ModelFile& file;
    const std::function<void(qint64)>& progress;
    std::stop_token stop;
    std::string bytes = {};

    static size_t take(const char* data, size_t /*one*/, size_t count, Download* download) {
        if (download->bytes.size() + count > static_cast<size_t>(download->file.bytes)) return 0;
        download->bytes.append(data, count);
        download->progress(std::ssize(download->bytes));
        return count;
    }
    static int asks_to_stop(const Download* download, curl_off_t /*total*/, curl_off_t /*done*/, curl_off_t /*to_send*/,
                            curl_off_t /*sent*/) {
        return download->stop.stop_requested() ? 1 : 0;
    }

    /// Why it failed, or nothing. libcurl itself honours the variables for proxies.
    QString run(const QString& url) {
        const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
        const auto set = [&curl](CURLoption option, auto value) {
            if (curl_easy_setopt(curl.get(), option, value) != CURLE_OK) throw Error("libcurl cannot download it");
        };
        const int seconds = qEnvironmentVariableIntValue("HF_HUB_DOWNLOAD_TIMEOUT");
        const long patience = seconds > 0 ? seconds : 30;
        std::array<char, CURL_ERROR_SIZE> cause{};
        bytes.reserve(file.bytes);
        set(CURLOPT_URL, url.toUtf8().constData());
        set(CURLOPT_PROTOCOLS_STR, "http,https");
        set(CURLOPT_FOLLOWLOCATION, 1L);
        set(CURLOPT_MAXREDIRS, 10L);
        set(CURLOPT_FAILONERROR, 1L);
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_USERAGENT, "warpshop");
        set(CURLOPT_CONNECTTIMEOUT, patience);
        set(CURLOPT_LOW_SPEED_TIME, patience);
        set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        set(CURLOPT_ERRORBUFFER, cause.data());
        set(CURLOPT_WRITEFUNCTION, take);
        set(CURLOPT_WRITEDATA, this);
        set(CURLOPT_NOPROGRESS, 0L);
        set(CURLOPT_XFERINFOFUNCTION, asks_to_stop);
        set(CURLOPT_XFERINFODATA, this);
        const QString authorities = first_variable({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"});
        if (!authorities.isEmpty()) set(CURLOPT_CAINFO, QFile::encodeName(authorities).constData());
        // A mirror may ask for it. libcurl does not hand it on to another host.
        if (!qEnvironmentVariableIsEmpty("HF_TOKEN") && !is_switched_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
            set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
            set(CURLOPT_XOAUTH2_BEARER, qgetenv("HF_TOKEN").constData());
        }
        const CURLcode status = curl_easy_perform(curl.get());
        if (stop.stop_requested()) throw Cancelled();
        if (status == CURLE_WRITE_ERROR) return "it is longer than the model";
        if (status != CURLE_OK) return cause.front() == 0 ? curl_easy_strerror(status) : cause.data();
        return content_fault(file, bytes);
    }
};

}  // namespace

QString ModelFile::path() const {
    const QString folder = chosen_folder();
    if (!folder.isEmpty()) return QDir(folder).filePath(name);
    return hub_cache() + "/models--" + QString(repository).replace("/", "--") + "/snapshots/" + revision + '/' + name;
}

bool ModelFile::is_present() const { return QFileInfo(path()).size() == bytes; }

std::string ModelFile::read() const {
    QFile file(path());
    const std::string where = file.fileName().toStdString();
    if (!file.exists())
        throw Error("the model for selecting is not at " + where + "; 'warpshop-cli model fetch' downloads it");
    QString fault = file.open(QIODevice::ReadOnly) ? size_fault(*this, file.size()) : file.errorString();
    std::string content(fault.isEmpty() ? bytes : 0, '\0');
    if (fault.isEmpty())
        fault = file.read(content.data(), bytes) == bytes ? content_fault(*this, content) : file.errorString();
    if (fault.isEmpty()) return content;
    throw Error("cannot use " + where + " for selecting: " + fault.toStdString() +
                "; delete it, and download the model again");
}

QString ModelFile::host() { return QUrl(hub_endpoint()).host(); }

void ModelFile::fetch(const std::function<void(qint64)>& progress, const std::stop_token& stop) const {
    const QString target = path();
    try {
        read();
        return;
    } catch (const Error&) {
        // In the user's own folder, a file of that name may be another model.
        if (QFileInfo::exists(target) && !chosen_folder().isEmpty()) throw;
    }
    if (is_switched_on("HF_HUB_OFFLINE")) throw Error("the model is not downloaded, because HF_HUB_OFFLINE is set");
    QDir().mkpath(QFileInfo(target).path());
    check_writable(target);
    Download download{*this, progress, stop};
    const QString fault = download.run(hub_endpoint() + '/' + repository + "/resolve/" + revision + '/' + name);
    if (!fault.isEmpty())
        throw Error(QString("cannot download the model from %1: %2").arg(host(), fault).toStdString());
    write_atomically(target, QByteArray::fromRawData(download.bytes.data(), bytes));
}

const ModelFile& selecting_model() {
    static const ModelFile model{"facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5",
                                 "model.safetensors", 155'908'064,
                                 "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"};
    return model;
}

QString stored_model_folder() { return QSettings("warpshop", "warpshop").value(model_folder_key).toString(); }

void store_model_folder(const QString& folder) { QSettings("warpshop", "warpshop").setValue(model_folder_key, folder); }

}  // namespace warpshop
