#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace effarchive {

// A failure that the user can understand: what went wrong, and what to try. It ends the command with status 2.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

// Calls `work`, and puts `place`, such as a file's path, before the message of any Error that it throws.
auto BlamingPlace(const std::string& place, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(place + ": " + error.what(), error.hint());
  }
}

// "unknown KIND 'NAME'", with the nearest of `known` as the hint, or all of them where none is near.
Error UnknownName(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

}  // namespace effarchive
