#include "reports/text/markup.h"

#include "base/strings.h"
#include "base/unicode.h"

namespace effarchive {

std::string EscapeMarkup(std::string_view text) {
  return Escaped(Printable(text, "\n\t"), {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

}  // namespace effarchive
