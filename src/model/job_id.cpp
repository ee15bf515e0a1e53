#include "model/job_id.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace effarchive {

std::string JobId::ToString() const {
  switch (form) {
    case IdForm::kArrayTask:
      return fmt::format("{}_{}", *number, *index);
    case IdForm::kHetComponent:
      return fmt::format("{}+{}", *number, *index);
    case IdForm::kPbsArrayTask:
      return fmt::format("{}[{}]", *number, *index);
    case IdForm::kGridTask:
      return fmt::format("{}.{}", *number, *index);
    case IdForm::kArrayRange:
      return fmt::format("{}_[{}]", *number, range.view());
    default:
      return fmt::to_string(*number);
  }
}

bool TakeIdIndex(std::string_view& text, TextPool& texts, JobId& id) {
  if (Consume(text, "_[")) {
    const std::string_view range = text.substr(0, text.find_first_not_of("0123456789,-:%."));
    text.remove_prefix(range.size());
    if (range.empty() || !Consume(text, "]")) return false;
    id.form = IdForm::kArrayRange;
    id.range = texts.Intern(range);
    return true;
  }
  if (Consume(text, "_")) {
    id.form = IdForm::kArrayTask;
  } else if (Consume(text, "+")) {
    id.form = IdForm::kHetComponent;
  } else if (Consume(text, "[")) {
    id.form = IdForm::kPbsArrayTask;
  } else {
    return true;
  }
  id.index = TakeDigits(text);
  return id.index && (id.form != IdForm::kPbsArrayTask || Consume(text, "]"));
}

JobId WithGridTask(JobId id, std::string_view rest) {
  const Number index = id.form == IdForm::kPlain && Consume(rest, ".") ? ParseInteger(rest) : Number();
  return index > 0 ? JobId{id.number, IdForm::kGridTask, index} : id;
}

std::optional<JobId> TakeJobId(std::string_view& text, TextPool& texts) {
  JobId id{.number = TakeDigits(text)};
  return id.number && TakeIdIndex(text, texts, id) ? std::optional(id) : std::nullopt;
}

}  // namespace effarchive
