// The words of a letter: the site's template, filled with one user's case.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/letters/cases.h"
#include "result/mail.h"

namespace effarchive {

// For a site that has none of its own.
extern const std::string_view kUsualLetter;

// What is wrong with one workload, the lines to paste, and the jobs to check.
std::vector<Paragraph> DescribeWorkloadCase(const WorkloadCase& one, std::string_view opening);

struct Addressee {
  std::string name;            // To greet them by.
  std::string earlier_letter;  // Its date, if there was one.
};

// Gives the subject and the body. A template that has no `{changes}`, or an unknown word in braces, is an Error.
Mail WriteLetter(std::string_view letter_template, const UserCase& user, const Addressee& addressee,
                 const std::string& period);

}  // namespace effarchive
