#pragma once

#include <QRegularExpression>
#include <QStringList>

namespace warpshop {

// These judge the name of an EXIF tag, an XMP property, an IPTC record or a PNG's text, without its prefix.
bool names_a_place(const QString& name);
/// Serial numbers, and whose camera or computer it is.
bool names_the_equipment(const QString& name);
/// The author and the rights, which are stated on purpose.
bool names_a_credit(const QString& name);
/// People, regions, layers, earlier edits, and what a program has seen or read in the picture.
bool names_the_contents(const QString& name);

/// Finds people's names in a text, also a first or a last name alone.
class People {
public:
    explicit People(const QStringList& names = {});

    bool are_named_in(const QString& text) const;

private:
    QRegularExpression names_;
};

}  // namespace warpshop
