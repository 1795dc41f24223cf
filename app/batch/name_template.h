#pragma once

#include <QString>

namespace warpshop {

/// Makes files' names, without their extensions, from a text with `{name}`, `{date}` and `{number}` in it.
class NameTemplate {
public:
    /// For so many pictures. Throws UsageError for an unknown field, and for a name that could lead to another folder.
    NameTemplate(QString text, qsizetype count);

    /// The first picture's number is 1.
    QString name_for(const QString& picture, qsizetype number) const;

private:
    QString text_;
    int digits_;
};

/// Any text as the name of one visible file or folder.
QString as_file_name(QString text);

}  // namespace warpshop
