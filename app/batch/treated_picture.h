#pragma once

#include "app/batch/treatment.h"

namespace warpshop {

/// A picture that has been through its steps, and needs no engine to be saved. With the GPU's codec, its pixels may
/// never have been in host memory.
class TreatedPicture {
public:
    /// `stack` is the whole_stack. Throws as Engine::apply does.
    TreatedPicture(Picture source, const Stack& stack, const Treatment& treatment, QString output, Engine& engine,
                   std::stop_token stop);

    QStringList losses() const;
    /// As save_picture.
    void save(const std::optional<FileVersion>& replaced) const;

private:
    void fill(const Picture& source, Backend& holder, const ImageView& resident) const;
    void take(Backend& holder, const ImageView& resident);

    QString output_;
    SaveOptions options_;
    std::stop_token stop_;
    Metadata metadata_;
    /// Has no pixels if there is an encoded file.
    Image result_;
    std::vector<std::byte> encoded_;
};

}  // namespace warpshop
