// A message as RFC 5322 and MIME have it, with Unix line ends, as sendmail and mail programs take it from a file.
#pragma once

#include <string>
#include <string_view>

#include "result/mail.h"

namespace effarchive {

// The plain form, `name@host`, which can neither add a header nor a recipient.
bool IsMailAddress(std::string_view text);

// With the body both as text and as HTML.
std::string EncodeMail(const Mail& mail);

}  // namespace effarchive
