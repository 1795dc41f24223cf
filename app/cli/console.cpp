#include "app/cli/console.h"

#include <semaphore.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

namespace warpshop {
namespace {

constexpr const char* clear_line = "\r\033[K";

/// A file's name may hold control characters, which a terminal would obey.
QString printable(QString text) {
    for (QChar& character : text) {
        if (character.category() == QChar::Other_Control && character != '\n') character = '?';
    }
    return text;
}

/// Replaces the progress line, if there is one.
void write_text(const QString& text, bool is_progress) {
    static std::mutex mutex;
    static bool progress_shown = false;
    const std::scoped_lock lock(mutex);
    static_cast<void>(std::fputs(((progress_shown ? clear_line : "") + printable(text).toUtf8()).constData(), stderr));
    progress_shown = is_progress;
}

std::atomic<int> caught_signal = 0;
sem_t signal_posted;

void note_signal(int signal) {
    caught_signal = signal;
    sem_post(&signal_posted);
}

/// A handler may not request a stop itself, since that runs callbacks; it wakes a thread that does.
class SignalWatcher {
public:
    SignalWatcher() {
        sem_init(&signal_posted, 0, 0);
        thread_ = std::jthread([this] {
            while (sem_wait(&signal_posted) != 0) {
            }
            stop_.request_stop();
        });
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            struct sigaction action = {};
            sigaction(signal, nullptr, &action);
            if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
            action.sa_handler = note_signal;
            // A second Ctrl+C ends the program at once.
            action.sa_flags = SA_RESTART | SA_RESETHAND;
            sigaction(signal, &action, nullptr);
        }
    }
    ~SignalWatcher() { sem_post(&signal_posted); }
    SignalWatcher(const SignalWatcher&) = delete;
    SignalWatcher& operator=(const SignalWatcher&) = delete;

    std::stop_token token() const { return stop_.get_token(); }

private:
    std::stop_source stop_;
    std::jthread thread_;
};

}  // namespace

void print_error(const QString& message) { write_text("warpshop-cli: " + message + '\n', false); }

void print_warning(const QString& message) { print_error("warning: " + message); }

void show_progress(const QString& text) {
    winsize terminal = {};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
    write_text(text.left(terminal.ws_col > 0 ? terminal.ws_col - 1 : 79).replace('\n', ' '), !text.isEmpty());
}

std::stop_token interruption() {
    static const SignalWatcher watcher;
    return watcher.token();
}

void end_if_interrupted() {
    if (const int signal = caught_signal; signal != 0) static_cast<void>(std::raise(signal));
}

}  // namespace warpshop
