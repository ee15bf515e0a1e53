// Which jobs a command is about.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/columns.h"
#include "model/job.h"
#include "query/filter/condition.h"
#include "query/filter/window.h"

namespace effarchive {

// An id as a user gives it. A bare number is also all the tasks or components under it, and a raw id.
class IdPattern {
 public:
  // Throws an Error if `text` is no id. A step's or a server's suffix is ignored.
  explicit IdPattern(std::string_view text);

  const JobId& id() const { return id_; }
  Number number() const { return id_.number; }
  bool is_bare() const { return id_.form == IdForm::kPlain; }
  bool Matches(const Job& job) const;

 private:
  JobId id_;         // Without its range.
  JobId grid_task_;  // The same, unless its suffix can be the number of a task of Grid Engine's.
};

using JobPointers = std::vector<const Job*>;

class Filter {
 public:
  Window window;
  std::vector<IdPattern> ids;  // Any of them, if there are some.

  // Each of these adds a test that a job must pass. They throw an Error for what they cannot read.
  void Require(FieldSet needs, auto passes) {
    needs_ |= needs;
    tests_.push_back(
        [passes](JobPointers& jobs) { std::erase_if(jobs, [&](const Job* job) { return !passes(*job); }); });
  }
  void RequireAnyOf(Text Job::*field, std::vector<std::string> values);
  void RequireState(const std::vector<std::string>& names_or_codes);
  void RequireName(const std::string& regular_expression);
  // See ParseCondition. Returns the column that it tests.
  const JobColumn& RequireCondition(std::string_view condition, const Zone& zone);

  // Drops the jobs that fail a test. The window is no test: see Touches.
  void Narrow(JobPointers& jobs) const;
  bool Passes(const Job& job) const {
    JobPointers one{&job};
    Narrow(one);
    return !one.empty();
  }
  // False only if no job within these bounds can pass. The fields that `has_changed` names may have left them.
  bool MayPass(const Bounds& bounds, const std::function<bool(FieldSet)>& has_changed) const;
  // With the window's.
  FieldSet needs() const;
  bool SelectsAll() const { return window.IsAllTime() && ids.empty() && tests_.empty(); }

 private:
  FieldSet needs_;
  std::vector<std::function<void(JobPointers&)>> tests_;
  std::vector<std::pair<std::size_t, Condition::Comparison>> bounded_tests_;  // With the place in kBoundedFields.
};

}  // namespace effarchive
