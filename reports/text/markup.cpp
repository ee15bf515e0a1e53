#include "reports/text/markup.h"

#include "base/unicode.h"

namespace effarchive {

std::string EscapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char byte : Printable(text, "\n\t")) {
    switch (byte) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      default:
        escaped += byte;
    }
  }
  return escaped;
}

}  // namespace effarchive
