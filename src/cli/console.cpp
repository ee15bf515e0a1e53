#include "cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/strings.h"
#include "base/unicode.h"
#include "system/stall.h"

namespace effarchive {
namespace {

using namespace std::chrono_literals;
constexpr std::string_view kEraseLine = "\r\x1b[K";

// There is nowhere to report that standard error failed.
void WriteToConsole(std::string_view text) {
  const Stall stall;
  std::ignore = std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

std::string_view Environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

std::optional<int> TerminalWidth(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || Environment("TERM") == "dumb") return std::nullopt;
  return static_cast<int>(*ParseInteger(Environment("COLUMNS")).IfPositive().Or(size.ws_col > 0 ? size.ws_col : 80));
}

void Tell(std::string_view message) {
  std::string text = Printable(TakeUntil(message, '\n')) + '\n';
  while (!message.empty()) text += fmt::format("    {}\n", Printable(TakeUntil(message, '\n')));
  WriteToConsole(text);
}

void Tell(std::string_view label, std::string_view message) { Tell(fmt::format("{}: {}", label, message)); }

std::optional<bool> Ask(std::string_view question) {
  if (isatty(STDIN_FILENO) == 0) return std::nullopt;
  WriteToConsole(fmt::format("{} [y/N] ", question));
  std::array<char, 64> line{};
  const std::string answer = Lowercase(Trim(std::fgets(line.data(), line.size(), stdin) ? line.data() : ""));
  return answer == "y" || answer == "yes";
}

ProgressBar::ProgressBar()
    : width_(TerminalWidth(STDERR_FILENO)), next_drawing_(std::chrono::steady_clock::now() + 300ms) {}

ProgressBar::~ProgressBar() {
  if (is_drawn_) WriteToConsole(kEraseLine);
}

void ProgressBar::Draw(std::optional<double> fraction, std::string_view words) {
  constexpr int kBarWidth = 30;
  std::string line(words);
  if (fraction) {
    const double done = std::clamp(*fraction, 0.0, 1.0);
    line = fmt::format("[{:<{}}] {:3.0f}%  {}", std::string(static_cast<std::size_t>(done * kBarWidth), '#'), kBarWidth,
                       100 * done, words);
  }
  WriteToConsole(fmt::format("{}{}", kEraseLine, line.substr(0, width_.value_or(1) - 1)));
  is_drawn_ = true;
  next_drawing_ = std::chrono::steady_clock::now() + 100ms;
}

}  // namespace effarchive
