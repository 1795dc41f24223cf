#include "app/files/codecs/libtiff.h"

#include "app/files/codecs/reading.h"

namespace warpshop {
namespace {

QIODevice& device_of(thandle_t handle) { return *static_cast<QIODevice*>(handle); }

tmsize_t read_device(thandle_t handle, void* data, tmsize_t size) {
    return device_of(handle).read(static_cast<char*>(data), size);
}

/// libtiff is C, which no exception may cross.
tmsize_t write_device(thandle_t handle, void* data, tmsize_t size) try {
    return device_of(handle).write(static_cast<const char*>(data), size);
} catch (const std::bad_alloc&) {
    return -1;
}

toff_t seek_device(thandle_t handle, toff_t offset, int whence) {
    QIODevice& device = device_of(handle);
    const toff_t position = offset + (whence == SEEK_CUR ? device.pos() : whence == SEEK_END ? device.size() : 0);
    // A writer skips the room for a directory at most; anything further is a bad offset, for which a QBuffer would
    // grow.
    constexpr toff_t directory_room = 65536;
    const bool is_near = position <= static_cast<toff_t>(device.size()) + (device.isWritable() ? directory_room : 0);
    return is_near && device.seek(static_cast<qint64>(position)) ? position : static_cast<toff_t>(-1);
}

int keep_message(TIFF* /*tiff*/, void* message, const char* /*module*/, const char* format, va_list arguments) {
    if (message != nullptr) *static_cast<std::string*>(message) = QString::vasprintf(format, arguments).toStdString();
    return 1;
}

}  // namespace

TiffFile::TiffFile(QIODevice& device, const char* mode) {
    const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(TIFFOpenOptionsAlloc());
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
    check(device.seek(0));
    tiff_.reset(TIFFClientOpenExt(
        "file", mode, &device, read_device, write_device, seek_device, [](thandle_t) { return 0; },
        [](thandle_t handle) { return static_cast<toff_t>(device_of(handle).size()); }, nullptr, nullptr,
        options.get()));
    check(tiff_ != nullptr);
}

void TiffFile::check(bool succeeded) const {
    if (!succeeded) throw Damaged(error_.empty() ? "the codec gave no reason" : error_);
}

}  // namespace warpshop
