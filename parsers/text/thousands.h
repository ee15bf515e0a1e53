// Numbers whose digits a spreadsheet has grouped in threes.
#pragma once

#include <string>
#include <string_view>

namespace effarchive {

// Spreadsheets also group digits with apostrophes and with spaces of several widths. Each of those becomes a blank.
std::string WithPlainSpacing(std::string_view text);

// Whether `mark` parts the digits into thousands, as a comma does in `1,250,000.5`.
bool IsGroupedBy(std::string_view number, char mark);

// `1024` for `1,024`, `1.024` or `1 024`; any other text as it stands. So is `4.000` where the point is the decimal
// mark, and even `1.024` unless the number is known to be whole.
std::string WithoutThousands(std::string_view text, char decimal_mark, bool is_whole);

}  // namespace effarchive
