#pragma once

#include <QString>
#include <stop_token>

namespace warpshop {

/// A line on standard error, after the program's name. Each takes the place of the progress line.
void print_error(const QString& message);
void print_warning(const QString& message);

/// Rewrites one line of standard error if that is a terminal. An empty text removes it.
void show_progress(const QString& text);

/// From its first call on, Ctrl+C or SIGTERM requests this stop; main then ends the program by that signal.
std::stop_token interruption();
/// Ends the program by the signal that requested the stop, if one did, so that a calling shell stops too.
void end_if_interrupted();

}  // namespace warpshop
