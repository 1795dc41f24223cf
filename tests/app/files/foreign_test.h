#pragma once

#include "gpu/engine/engine.h"
#include "gpu/filters/registry.h"
#include "tests/app/files/support.h"

namespace warpshop::test {

/// Files that other programs wrote go through a whole job, and other programs read the result.
class ForeignFiles : public FileTest {
protected:
    /// Returns all that the user would be told of losses.
    QString convert(const QString& from, const QString& to, const std::vector<std::string>& texts = {},
                    const SaveOptions& options = {}) const {
        std::vector<Step> steps;
        for (const std::string& text : texts) steps.push_back(parse_step(text));
        const Picture picture = load_picture(path(from));
        const Image result = Engine({.device = {DeviceChoice::Kind::cpu}}).apply(picture.image, {steps});
        const Metadata metadata = metadata_after(picture, steps);
        save(to, result, metadata, options);
        return save_losses(path(to), result.info(), metadata, options).join('\n');
    }

    /// What the script prints. It has NumPy as `np`, and tifffile's functions.
    QString python(const QByteArray& script) const {
        put("script.py", "import numpy as np\nfrom tifffile import *\n" + script);
        return shell("/usr/bin/python3 script.py").trimmed();
    }

    QString exiftool(const QString& arguments) const {
        return shell("exiftool -q -q -m -overwrite_original " + arguments).trimmed();
    }
    QString all_tags(const QString& file) const { return shell("exiftool -a -u -G1 -S --System:all " + file); }
    void make_jpeg(const QString& name) const {
        shell("convert -size 40x30 -seed 1 plasma: -strip -density 0 " + name);
    }
};

}  // namespace warpshop::test
