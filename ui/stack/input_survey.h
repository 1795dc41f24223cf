#pragma once

#include <QFutureWatcher>
#include <optional>

#include "app/render/survey.h"
#include "gpu/core/stack.h"

namespace warpshop {

class Document;
struct Picture;

/// Keeps a Survey of one step's input up to date, from a sample of the pixels and off the UI thread.
class InputSurvey : public QObject {
    Q_OBJECT

public:
    InputSurvey(const Document& document, QObject* parent);
    ~InputSurvey() override { stop_.request_stop(); }

    /// Costs nothing unless the source or an earlier step has changed.
    void follow(int step);

signals:
    void surveyed(const warpshop::Survey& survey);

private:
    void start();

    const Document& document_;
    std::weak_ptr<const Picture> source_;
    Stack earlier_;
    bool is_due_ = false;
    bool is_running_ = false;
    std::stop_source stop_;
    QFutureWatcher<std::optional<Survey>> running_;
};

}  // namespace warpshop
