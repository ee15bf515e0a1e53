#include "query/filter/filter.h"

#include <fmt/format.h>

#include "base/error.h"

namespace effarchive {

IdPattern::IdPattern(std::string_view text) {
  TextPool texts;
  std::string_view rest = text;
  const std::optional<JobId> id = TakeJobId(rest, texts);
  if (!id || !(rest.empty() || rest.starts_with('.'))) {
    throw Error(fmt::format("'{}' is not a job id", text), "ids look like 123, 123_4, 123+1, 123[4] or 123.4");
  }
  id_ = {id->number, id->form, id->index};
  grid_task_ = WithGridTask(id_, rest);
}

bool IdPattern::Matches(const Job& job) const {
  if (job.id.form == IdForm::kGridTask && grid_task_ != id_) return job.id == grid_task_;
  if (is_bare()) return job.id.number == id_.number || job.raw_id == id_.number;
  return job.id.number == id_.number && job.id.form == id_.form && job.id.index == id_.index;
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
  const Condition parsed = ParseCondition(condition, zone);
  if (!parsed.comparison) {
    Require(parsed.column->needs, parsed.holds);
    return *parsed.column;
  }
  needs_ |= parsed.column->needs;
  const std::size_t place = std::ranges::find(kBoundedFields, parsed.column->field) - kBoundedFields.begin();
  if (place < kBoundedFields.size()) bounded_tests_.emplace_back(place, *parsed.comparison);
  tests_.emplace_back([column = parsed.column, comparison = *parsed.comparison](JobPointers& jobs) {
    thread_local std::vector<double> numbers;
    numbers.resize(jobs.size());
    column->read_numbers(jobs, numbers.data());
    std::size_t kept = 0;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      jobs[kept] = jobs[i];
      kept += comparison.Holds(numbers[i]);
    }
    jobs.resize(kept);
  });
  return *parsed.column;
}

bool Filter::MayPass(const Bounds& bounds, const std::function<bool(FieldSet)>& has_changed) const {
  return std::ranges::all_of(bounded_tests_, [&](const auto& test) {
    return test.second.MayHold(bounds[test.first]) || has_changed(kBoundedFields[test.first]);
  });
}

FieldSet Filter::needs() const {
  FieldSet all = needs_;
  if (!ids.empty()) all |= {&Job::id, &Job::raw_id};
  if (!window.IsAllTime()) all |= WindowFields();
  return all;
}

void Filter::Narrow(JobPointers& jobs) const {
  const auto is_other = [&](const Job* job) {
    return std::ranges::none_of(ids, [&](const IdPattern& id) { return id.Matches(*job); });
  };
  if (!ids.empty()) std::erase_if(jobs, is_other);
  for (const auto& test : tests_) test(jobs);
}

}  // namespace effarchive
