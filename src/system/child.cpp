#include "system/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <system_error>
#include <thread>

#include "system/interruption.h"

namespace effarchive {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<char*> PointersTo(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> EnvironmentWith(const std::vector<std::string>& variables) {
  std::vector<std::string> all = variables;
  for (char** own = environ; *own; ++own) {
    const std::string_view name(*own, std::string_view(*own).find('=') + 1);
    if (std::ranges::none_of(variables, [&](const std::string& one) { return one.starts_with(name); }))
      all.emplace_back(*own);
  }
  return all;
}

// In a process group of its own, since a site's wrapper script has children too. Returns an errno.
int Spawn(const ChildCall& call, int complaints, pid_t& child) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, call.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&files, complaints, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  const std::vector<std::string> environment = EnvironmentWith(call.variables);
  const int failure = posix_spawnp(&child, call.words.front().c_str(), &files, &attributes,
                                   PointersTo(call.words).data(), PointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return failure;
}

// Until it is closed, or the deadline has passed.
std::string ReadComplaints(int pipe, Clock::time_point deadline) {
  constexpr std::size_t kMostKept = 1000;
  constexpr int kTurnMs = 50;
  std::string text;
  std::array<char, 4096> buffer{};
  for (pollfd waited{pipe, POLLIN}; Clock::now() < deadline;) {
    if (poll(&waited, 1, kTurnMs) <= 0) continue;
    const ssize_t size = read(pipe, buffer.data(), buffer.size());
    if (size <= 0) break;
    text.append(buffer.data(), std::min<std::size_t>(size, kMostKept - text.size()));
  }
  return text;
}

}  // namespace

ChildOutcome RunChild(const ChildCall& call) {
  using enum ChildOutcome::End;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {kFailed, std::generic_category().message(errno)};
  const Cleanup closing([&](bool) { close(ends[0]); });
  pid_t child = 0;
  const int failure = Spawn(call, ends[1], child);
  close(ends[1]);
  if (failure != 0) return {failure == ENOENT ? kMissing : kFailed, std::generic_category().message(failure)};

  std::atomic<bool> has_ended = false;
  const Cleanup killing([&](bool) {
    if (!has_ended) kill(-child, SIGKILL);
  });
  std::string complaints = ReadComplaints(ends[0], call.deadline);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (Clock::now() >= call.deadline) return {kTooSlow, std::move(complaints)};
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  has_ended = true;
  return {status == 0 ? kSucceeded : kFailed, std::move(complaints)};
}

}  // namespace effarchive
