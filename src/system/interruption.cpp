#include "system/interruption.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

namespace effarchive {
namespace {

std::atomic<int> caught_signal = 0;
sem_t signal_has_come;  // A handler may post a semaphore, and do little else.

struct Unfinished {
  std::recursive_mutex mutex;
  std::vector<const Cleanup::Undo*> undos;
};

// Never destroyed, since a signal may come while the process exits.
Unfinished& AllUnfinished() {
  static auto* const unfinished = new Unfinished;
  return *unfinished;
}

void NoteSignal(int signal) {
  if (int none = 0; caught_signal.compare_exchange_strong(none, signal)) sem_post(&signal_has_come);
}

// Only a command that has something to undo pays for the thread.
void CatchSignals() {
  sem_init(&signal_has_come, 0, 0);
  std::thread([] {
    while (true) {
      sem_wait(&signal_has_come);
      EndIfInterrupted();
    }
  }).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = NoteSignal;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

bool IsInterrupted() { return caught_signal != 0; }

void EndIfInterrupted() {
  const int signal = caught_signal;
  if (signal == 0) return;
  Unfinished& unfinished = AllUnfinished();
  unfinished.mutex.lock();  // For good, so that nothing more is begun or published.
  for (; !unfinished.undos.empty(); unfinished.undos.pop_back()) (*unfinished.undos.back())(/*is_ending=*/true);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);  // The first process of a container survives its own signal.
}

Uninterrupted::Uninterrupted() : lock_(AllUnfinished().mutex) {
  static std::once_flag is_catching;
  std::call_once(is_catching, CatchSignals);
}

Cleanup::Cleanup(Undo undo) : undo_(std::move(undo)) {
  const Uninterrupted step;
  AllUnfinished().undos.push_back(&undo_);
}

Cleanup::~Cleanup() {
  const std::lock_guard lock(AllUnfinished().mutex);
  std::erase(AllUnfinished().undos, &undo_);
  undo_(/*is_ending=*/false);
}

}  // namespace effarchive
