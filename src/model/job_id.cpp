#include "model/job_id.h"

#include <fmt/format.h>

#include "model/strings.h"

namespace effarchive {

std::string JobId::ToString() const {
  switch (form) {
    case IdForm::kArrayTask:
      return fmt::format("{}_{}", *number, *index);
    case IdForm::kHetComponent:
      return fmt::format("{}+{}", *number, *index);
    case IdForm::kPbsArrayTask:
      return fmt::format("{}[{}]", *number, *index);
    case IdForm::kArrayRange:
      return fmt::format("{}_[{}]", *number, range.view());
    default:
      return fmt::to_string(*number);
  }
}

std::optional<JobId> TakeJobId(std::string_view& text, TextPool& texts) {
  JobId id{.number = TakeDigits(text)};
  if (!id.number) return std::nullopt;
  if (text.empty() || text.front() == '.') return id;

  if (Consume(text, "_[")) {
    const std::string_view range = text.substr(0, text.find_first_not_of("0123456789,-:%."));
    text.remove_prefix(range.size());
    if (range.empty() || !Consume(text, "]")) return std::nullopt;
    return JobId{.number = id.number, .form = IdForm::kArrayRange, .range = texts.Intern(range)};
  }
  if (Consume(text, "_")) {
    id.form = IdForm::kArrayTask;
  } else if (Consume(text, "+")) {
    id.form = IdForm::kHetComponent;
  } else if (Consume(text, "[")) {
    id.form = IdForm::kPbsArrayTask;
  } else {
    return id;
  }
  id.index = TakeDigits(text);
  if (!id.index || (id.form == IdForm::kPbsArrayTask && !Consume(text, "]"))) return std::nullopt;
  return id;
}

}  // namespace effarchive
