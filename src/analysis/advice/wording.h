// Advice in sentences.
#pragma once

#include "analysis/advice/advice.h"
#include "result/document.h"

namespace effarchive {

// "several cores, and work for about one; far more memory than it uses"
std::string SummariesOf(RuleSet rules);
// "Over 12 past runs, that would have freed 120 core-hours and 900 GiB-hours of memory."
std::string DescribeSavings(const Replay& savings);
std::string DescribeBackTest(const Replay& test);
// What to know about the advice, or why there is none.
std::string NoteOnAdvice(const WorkloadAdvice& advice);

// What changes and what that frees; what to delete; and the lines to add. All are empty if the request stays.
struct EditInWords {
  std::string changes, deletions, lines;
};
EditInWords DescribeEdit(const WorkloadAdvice& advice);

// Those that are not empty, with a blank between them.
std::string JoinSentences(const std::vector<std::string>& sentences);

}  // namespace effarchive
