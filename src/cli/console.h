// Everything for people that is not a result. It goes to standard error.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace effarchive {

// Empty if it is not set.
std::string_view Environment(const char* variable);

// Nothing unless the descriptor is a terminal that can be drawn on.
std::optional<int> TerminalWidth(int descriptor);

// Lines after the first are indented. What came from an input cannot act on the terminal.
void Tell(std::string_view message);
void Tell(std::string_view label, std::string_view message);
inline void Warn(std::string_view message) { Tell("warning", message); }

// Whether the answer is yes; nothing unless standard input is a terminal.
std::optional<bool> Ask(std::string_view question);

// One line, redrawn a few times a second, and only for slow work on a terminal. It is erased at the end.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  bool IsDue() const { return width_ && std::chrono::steady_clock::now() >= next_drawing_; }
  // Without a fraction, only the words.
  void Draw(std::optional<double> fraction, std::string_view words);

 private:
  std::optional<int> width_;
  std::chrono::steady_clock::time_point next_drawing_;
  bool is_drawn_ = false;
};

}  // namespace effarchive
