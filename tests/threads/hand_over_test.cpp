#include <gtest/gtest.h>

#include <future>
#include <numeric>
#include <thread>

#include "app/render/lending_pool.h"
#include "app/render/mailbox.h"

namespace warpshop {
namespace {

using namespace std::chrono_literals;
using Pixels = std::vector<int>;

/// Fails the test by an exception if the mailbox has closed.
template <class Request>
typename Mailbox<Request>::Letter next_letter(Mailbox<Request>& mailbox) {
    auto letter = mailbox.take();
    if (!letter) throw std::runtime_error("the mailbox is closed");
    return *letter;
}

TEST(Mailbox, TheNewestRequestWinsAndTasksGoFirst) {
    Mailbox<int> mailbox;
    mailbox.post(1, true);
    mailbox.enqueue([] {});
    mailbox.post(2, true);
    EXPECT_TRUE(next_letter(mailbox).task);
    EXPECT_EQ(next_letter(mailbox).request, 2);
}

TEST(Mailbox, AStaleRequestIsCancelledAfterItsGraceOrItsStandIn) {
    Mailbox<int> mailbox;
    mailbox.post(1, true);
    std::stop_token stop = next_letter(mailbox).stop;
    mailbox.post(2, false);
    mailbox.cancel_overdue(0s);
    EXPECT_FALSE(stop.stop_requested());
    mailbox.post(3, true);
    EXPECT_TRUE(mailbox.cancel_overdue(1h));
    EXPECT_FALSE(stop.stop_requested());
    mailbox.cancel_overdue(0s);
    EXPECT_TRUE(stop.stop_requested());

    stop = next_letter(mailbox).stop;
    mailbox.note_stand_in();
    EXPECT_FALSE(mailbox.cancel_overdue(0s));
    EXPECT_FALSE(stop.stop_requested());
    mailbox.post(4, true);
    EXPECT_TRUE(stop.stop_requested());
}

TEST(Mailbox, APauseEndsWithANewerRequestATaskOrClosing) {
    const std::vector<std::function<void(Mailbox<int>&)>> interruptions{
        [](Mailbox<int>& mailbox) { mailbox.post(2, true); }, [](Mailbox<int>& mailbox) { mailbox.enqueue([] {}); },
        [](Mailbox<int>& mailbox) { mailbox.close(); }};
    for (const auto& interrupt : interruptions) {
        Mailbox<int> mailbox;
        mailbox.post(1, true);
        next_letter(mailbox);
        mailbox.note_stand_in();
        const std::future<void> paused = std::async(std::launch::async, [&] { mailbox.pause(60s); });
        // The same scene with another pointer position.
        mailbox.post(1, false);
        EXPECT_EQ(paused.wait_for(20ms), std::future_status::timeout);
        interrupt(mailbox);
        EXPECT_EQ(paused.wait_for(30s), std::future_status::ready);
    }
}

TEST(Mailbox, ClosingStopsTheRequestButHandsOutEveryTask) {
    Mailbox<int> mailbox;
    mailbox.post(1, true);
    const std::stop_token stop = next_letter(mailbox).stop;
    mailbox.post(2, false);
    mailbox.enqueue([] {});
    mailbox.close();
    EXPECT_TRUE(stop.stop_requested());
    EXPECT_TRUE(next_letter(mailbox).task);
    EXPECT_FALSE(mailbox.take());
}

// The worker fills borrowed surfaces while the other thread posts, cancels, reads surfaces and lets them go.
TEST(HandOver, FramesArriveWholeAndInOrderWhileRequestsPourIn) {
    constexpr int last_request = 20'000;
    Mailbox<int> requests;
    Mailbox<std::shared_ptr<Pixels>> frames;
    std::vector<int> tasks_run;
    std::thread worker([&] {
        LendingPool<Pixels> surfaces;
        while (const auto letter = requests.take()) {
            if (!letter->request) {
                letter->task();
                continue;
            }
            const std::shared_ptr<Pixels> surface = surfaces.borrow();
            surface->assign(64, *letter->request);
            requests.note_stand_in();
            if (!letter->stop.stop_requested()) frames.post(surface, false);
        }
    });

    int newest = 0;
    for (int request = 1; request <= last_request; ++request) {
        requests.post(request, request % 3 != 0);
        if (request % 7 == 0) requests.cancel_overdue(0s);
        if (request % 100 == 0) requests.enqueue([&, request] { tasks_run.push_back(request / 100); });
        while (request % 10 == 0 && newest < request) {
            const std::shared_ptr<Pixels> frame = next_letter(frames).request.value_or(nullptr);
            EXPECT_GT(frame->front(), newest);
            newest = frame->front();
            EXPECT_EQ(*frame, Pixels(64, newest));
        }
    }
    requests.close();
    worker.join();

    std::vector<int> every_task(last_request / 100);
    std::iota(every_task.begin(), every_task.end(), 1);
    EXPECT_EQ(tasks_run, every_task);
}

TEST(LendingPool, LendsAgainOnlyWhatHasComeBack) {
    LendingPool<int> pool;
    std::shared_ptr<int> first = pool.borrow();
    *first = 5;
    EXPECT_EQ(*pool.borrow(), 0);
    first.reset();
    EXPECT_EQ(*pool.borrow(), 5);
}

}  // namespace
}  // namespace warpshop
