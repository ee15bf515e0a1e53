// An e-mail, before it is encoded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "result/document.h"

namespace effarchive {

struct Mailbox {
  std::string name, address;  // Without an address, it is left out.
};

struct Mail {
  Mailbox from, to, copy_to;
  std::int64_t moment = 0;
  std::string subject;
  std::vector<Paragraph> body;
};

}  // namespace effarchive
