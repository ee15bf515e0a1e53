// What a command prints is often copied from a terminal, a web page or a mail, or comes through `grep --color`.
// These let a format that is read by lines see such text without its decoration: see plain_text.h.
#pragma once

#include <memory>
#include <string_view>

#include "parsers/parser.h"

namespace effarchive {

using RecogniseInput = bool (*)(const InputHead& head);
using OpenInput = std::unique_ptr<Splitter> (*)(const InputHead& head);

bool RecogniseUndecorated(const InputHead& head, RecogniseInput recognise);
// The splitter that `open` gives must cut between lines.
std::unique_ptr<Splitter> OpenUndecorated(const InputHead& head, OpenInput open);

template <RecogniseInput kRecognise, OpenInput kOpen>
constexpr Format ScreenFormat(std::string_view name) {
  return {.name = name,
          .recognise = [](const InputHead& head) { return RecogniseUndecorated(head, kRecognise); },
          .open = [](const InputHead& head) { return OpenUndecorated(head, kOpen); }};
}

}  // namespace effarchive
