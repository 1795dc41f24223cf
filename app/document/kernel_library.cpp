#include "app/document/kernel_library.h"

#include <QDir>

namespace warpshop {
namespace {

/// Editors save in several moves, such as a rename and then a write.
constexpr std::chrono::milliseconds settling_time(40);

/// Runs `work`, and gives what it has to say or what it throws.
std::vector<Diagnostic> diagnostics_of(const std::function<std::vector<Diagnostic>()>& work) {
    try {
        return work();
    } catch (const KernelError& error) {
        return error.diagnostics;
    } catch (const Error& error) {
        return {{0, QString::fromUtf8(error.what())}};
    }
}

std::vector<Diagnostic> compile_among(const UserCodePointer& code, std::vector<UserCodePointer> others,
                                      int architecture) {
    const KernelFile& file = code->file();
    others.push_back(code);
    const UserCatalogue catalogue = make_catalogue(others);
    if (catalogue.problems.contains(file.path)) throw KernelError(file.path, {{1, catalogue.problems.at(file.path)}});
    const Step step(*std::ranges::find(catalogue.filters, file.is_variant() ? file.of : file.id, &Filter::id));
    return code->build_for(step, architecture).warnings;
}

/// Such a version keeps its verdict. Any other starts afresh, and is forgiven its crashes.
bool is_proven(const UserCodePointer& code, const QString& text) {
    const FilterPointer filter = code && code->file().text == text ? look_up_filter(code->file().of) : nullptr;
    return filter && code->verdict(*filter).value_or(CheckResult()).status == CheckStatus::ok;
}

}  // namespace

KernelLibrary::KernelLibrary(QObject* parent, QString folder) : QObject(parent), folder_(std::move(folder)) {
    // Only a folder that exists can be watched. If it cannot be made, writing a file into it says so.
    QDir().mkpath(folder_);
    for (const QString& path : kernel_files_in(folder_)) {
        Entry& entry = entries_[path];
        entry.diagnostics = diagnostics_of([&] {
            entry.text = read_kernel_text(path);
            entry.code = std::make_shared<const UserCode>(parse_kernel_file(path, entry.text));
            return std::vector<Diagnostic>();
        });
    }
    install();
    watch_files();
    settling_.setSingleShot(true);
    settling_.setInterval(settling_time);
    connect(&settling_, &QTimer::timeout, this, &KernelLibrary::look_for_changes);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settling_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
}

void KernelLibrary::compile(const QString& path) {
    const bool is_new = !entries_.contains(path);
    QString& text = entries_[path].text;
    const std::vector<Diagnostic> unread = diagnostics_of([&] {
        text = read_kernel_text(path);
        return std::vector<Diagnostic>();
    });
    const auto work = [this, path, text, unread, before = entries_[path].code, others = codes_without(path),
                       architecture = architecture_](const std::stop_token&) {
        UserCodePointer code;
        const auto diagnostics = !unread.empty() ? unread : diagnostics_of([&] {
            code = is_proven(before, text) ? before
                                           : std::make_shared<const UserCode>(parse_kernel_file(path, text), before);
            return compile_among(code, others, architecture);
        });
        return [=, this] { take_result(path, code, diagnostics); };
    };
    compiler_.run({{}, {}, false, work});
    if (is_new) emit paths_changed();
}

void KernelLibrary::take_result(const QString& path, const UserCodePointer& code, std::vector<Diagnostic> diagnostics) {
    if (!entries_.contains(path)) return;
    const bool is_good = std::ranges::none_of(diagnostics, &Diagnostic::is_error);
    entries_[path].diagnostics = std::move(diagnostics);
    if (is_good) {
        entries_[path].code = code;
        install();
    }
    emit compiled(path, is_good);
}

void KernelLibrary::look_for_changes() {
    watch_files();
    const QStringList present = kernel_files_in(folder_);
    if (entries_.removeIf([&](const QMap<QString, Entry>::iterator& entry) { return !present.contains(entry.key()); }) >
        0) {
        install();
        emit paths_changed();
    }
    for (const QString& path : present) {
        try {
            if (!entries_.contains(path) || entries_[path].text != read_kernel_text(path)) compile(path);
        } catch (const Error&) {
            compile(path);  // It reports the cause.
        }
    }
}

/// A file that is replaced drops out of the watcher.
void KernelLibrary::watch_files() {
    const QStringList watched = watcher_.files() + watcher_.directories();
    QStringList wanted = kernel_files_in(folder_);
    wanted << folder_;
    for (const QString& path : wanted) {
        if (!watched.contains(path)) watcher_.addPath(path);
    }
}

std::vector<UserCodePointer> KernelLibrary::codes_without(const QString& path) const {
    std::vector<UserCodePointer> codes;
    for (const Entry& entry : entries_) {
        if (entry.code && entry.code->file().path != path) codes.push_back(entry.code);
    }
    return codes;
}

void KernelLibrary::install() {
    UserCatalogue catalogue = make_catalogue(codes_without({}));
    for (const auto& [path, problem] : catalogue.problems) entries_[path].diagnostics = {{1, problem}};
    install_catalogue(std::move(catalogue.filters));
    emit catalogue_changed();
}

}  // namespace warpshop
