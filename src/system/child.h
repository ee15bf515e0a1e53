// Runs another program, directly and with no shell.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace effarchive {

struct ChildCall {
  std::vector<std::string> words;      // The first is looked for on the PATH.
  std::vector<std::string> variables;  // As NAME=VALUE. They take the place of the caller's own.
  std::filesystem::path output;
  std::chrono::steady_clock::time_point deadline;
};

struct ChildOutcome {
  enum class End : std::uint8_t { kSucceeded, kFailed, kMissing, kTooSlow };
  End end;
  std::string complaints;  // The start of its standard error.
};

// A program that passes the deadline is killed, and so is one that runs when a signal ends this process.
ChildOutcome RunChild(const ChildCall& call);

}  // namespace effarchive
