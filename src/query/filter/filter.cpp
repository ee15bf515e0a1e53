#include "query/filter/filter.h"

#include <fmt/format.h>

#include "base/error.h"
#include "query/filter/condition.h"

namespace effarchive {

IdPattern::IdPattern(std::string_view text) {
  TextPool texts;
  std::string_view rest = text;
  const std::optional<JobId> id = TakeJobId(rest, texts);
  if (!id || !(rest.empty() || rest.starts_with('.'))) {
    throw Error(fmt::format("'{}' is not a job id", text), "ids look like 123, 123_4, 123+1 or 123[4]");
  }
  id_ = {id->number, id->form, id->index};
}

bool IdPattern::Matches(const Job& job) const {
  if (is_bare()) return job.id.number == id_.number || job.raw_id == id_.number;
  return job.id.number == id_.number && job.id.form == id_.form && job.id.index == id_.index;
}

void Filter::Require(FieldSet needs, std::function<bool(const Job&)> test) {
  needs_ |= needs;
  tests_.push_back(std::move(test));
}

void Filter::RequireAnyOf(Text Job::*field, std::vector<std::string> values) {
  Require(field, [field, values = std::move(values)](const Job& job) {
    return std::ranges::find(values, (job.*field).view()) != values.end();
  });
}

void Filter::RequireState(const std::vector<std::string>& names_or_codes) {
  std::vector<State> states;
  for (const std::string& name : names_or_codes) {
    states.push_back(ParseState(name));
    if (states.back() == State::kUnknown) throw UnknownName("state", name, StateNames());
  }
  Require(&Job::state, [states](const Job& job) { return std::ranges::count(states, job.state) > 0; });
}

void Filter::RequireName(const std::string& regular_expression) {
  Require(&Job::name,
          [search = CompileSearch(regular_expression)](const Job& job) { return job.name && search(job.name.view()); });
}

const JobColumn& Filter::RequireCondition(std::string_view condition, const Zone& zone) {
  Condition parsed = ParseCondition(condition, zone);
  Require(parsed.column->needs, std::move(parsed.holds));
  return *parsed.column;
}

FieldSet Filter::needs() const {
  FieldSet all = needs_;
  if (!ids.empty()) all |= {&Job::id, &Job::raw_id};
  if (!window.IsAllTime()) all |= WindowFields();
  return all;
}

bool Filter::HasWantedId(const Job& job) const {
  return std::ranges::any_of(ids, [&](const IdPattern& id) { return id.Matches(job); });
}

}  // namespace effarchive
