#pragma once

#include "app/files/file_error.h"
#include "app/files/format.h"
#include "app/files/metadata/privacy.h"
#include "app/files/picture.h"
#include "app/files/save_options.h"

namespace warpshop {

enum class Recolored { no, to_srgb, to_another_profile };

/// What metadata must say about the saved picture, which is always upright and has no thumbnail.
struct Revision {
    ImageInfo info;
    /// Of the picture that it came from.
    const Metadata& original;
    const FileFormat& format;
    Strip strip = Strip::none;
    Recolored recolored = Recolored::no;
    /// Gets a sentence for each thing that has to go although the user may want it.
    QStringList& losses;
    /// Those who are tagged in a picture of which a part is hidden.
    People people = People();

    bool without_location() const { return strip >= Strip::gps; }
    /// Whether the user has asked to leave out the field of this name.
    bool strips(const QString& name) const {
        return (without_location() && names_a_place(name)) || (strip >= Strip::personal && names_the_equipment(name));
    }
    /// Whether the field may tell what a step has hidden. Its loss is then named.
    bool gives_away(const QString& name, const QString& text = {}) const {
        const bool tells = names_the_contents(name) || (people.are_named_in(text) && !names_a_credit(name));
        if (original.has_hidden_part && tells) note_hidden();
        return original.has_hidden_part && tells;
    }
    void note_hidden() const {
        const QString sentence = FileText::tr(
            "Metadata that may tell what is hidden or cropped away, such as regions, people's names and the history, "
            "is left out.");
        if (!losses.contains(sentence)) losses += sentence;
    }
};

}  // namespace warpshop
