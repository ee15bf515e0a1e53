#include "analysis/letters/letter.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "result/readable.h"

namespace effarchive {

constexpr std::string_view kUsualLetter = R"(Subject: Your jobs in {period}: a change that would free resources

Dear {name},

{reminder}

{summary} Requests that fit usually start sooner too.

{changes}

If these jobs need what they ask for, for a reason that we cannot see, please reply and tell us. We are also glad to
help with the change.

With thanks,
your computing centre
)";

namespace {

using Fillings = std::map<std::string_view, std::string>;

std::string WholeHours(Real hours) { return ReadableNumber(Unit::kHours, hours.value_or(0)); }

// Users' own text gets one short line.
std::string AsOneLine(std::string_view text) { return Shorten(Printable(text), 60); }

std::string SumUpUse(const Group& jobs, const std::string& period) {
  std::vector<std::string> shares;
  for (const auto& [percent, what] : {std::pair(jobs.CpuEfficiency(), "CPU time"),
                                      {jobs.MemoryEfficiency(), "memory"},
                                      {jobs.GpuEfficiency(), "GPU time"}}) {
    if (percent) shares.push_back(fmt::format("{:.0f}% of the {}", *percent, what));
  }
  return fmt::format("In {}, your {} held {} core-hours{}{}. About {} of those hours could have gone to other work.",
                     period, Plural(jobs.totals.jobs, "job"), WholeHours(jobs.HeldHours()),
                     shares.empty() ? "" : ", and used ", ListInWords(shares), WholeHours(jobs.WastedHours()));
}

// What is filled in is not searched again, so a name cannot pose as a placeholder.
std::string Filled(std::string_view text, const Fillings& fillings) {
  std::string filled;
  while (Contains(text, "{")) {
    filled += TakeUntil(text, '{');
    const std::string_view word = TakeUntil(text, '}');
    const auto found = fillings.find(word);
    if (word == "changes") throw Error("{changes} must be a paragraph by itself");
    if (found == fillings.end())
      throw UnknownName("placeholder", word, NamesIn(fillings, &Fillings::value_type::first));
    filled += found->second;
  }
  return filled.append(text);
}

// A line that is nearly full goes on in the next, and a short one, as in a signature, ends there.
std::vector<std::string> ParagraphsOf(std::string_view text) {
  constexpr std::size_t kNearlyFull = 60;
  std::vector<std::string> paragraphs(1);
  for (std::string_view joint; !text.empty();) {
    const std::string_view line = Trim(TakeUntil(text, '\n'));
    if (line.empty()) {
      paragraphs.emplace_back();
    } else {
      paragraphs.back().append(paragraphs.back().empty() ? "" : joint).append(line);
    }
    joint = line.size() >= kNearlyFull ? " " : "\n";
  }
  return paragraphs;
}

}  // namespace

std::vector<Paragraph> DescribeWorkloadCase(const WorkloadCase& one, std::string_view opening) {
  const std::string jobs = one.name().empty() ? "jobs without a name" : fmt::format("\"{}\"", AsOneLine(one.name()));
  std::vector<Paragraph> paragraphs{
      {fmt::format("{}{}: {}, with {} core-hours unused. {}", opening, jobs, Plural(one.jobs.totals.jobs, "job"),
                   WholeHours(one.jobs.WastedHours()), one.advice)}};
  if (!one.edit.lines.empty()) {
    paragraphs.push_back({JoinSentences({one.edit.changes, one.edit.deletions})});
    paragraphs.push_back({one.edit.lines, Paragraph::Tone::kCode});
  }
  paragraphs.push_back(Note(JoinSentences(
      {one.note_on_edit, fmt::format("To check for yourself, see {} {}.", one.worst_jobs.size() > 1 ? "jobs" : "job",
                                     ListInWords(one.worst_jobs))})));
  return paragraphs;
}

Mail WriteLetter(std::string_view letter_template, const UserCase& user, const Addressee& addressee,
                 const std::string& period) {
  const bool is_first = addressee.earlier_letter.empty();
  const Fillings fillings{
      {"name", AsOneLine(addressee.name)},
      {"user", AsOneLine(user.jobs.name())},
      {"period", period},
      {"summary", SumUpUse(user.jobs, period)},
      {"reminder", is_first ? "" : fmt::format("We last wrote to you on {}.", addressee.earlier_letter)}};
  Consume(letter_template, "\xEF\xBB\xBF");
  letter_template = Trim(letter_template);
  std::string_view usual = kUsualLetter,
                   &with_subject = Lowercase(letter_template).starts_with("subject:") ? letter_template : usual;
  TakeUntil(with_subject, ':');
  Mail mail{.subject = Filled(Trim(TakeUntil(with_subject, '\n')), fillings)};
  if (!Contains(letter_template, "{changes}")) throw Error("it has no paragraph {changes}, for what to change");
  for (const std::string& paragraph : ParagraphsOf(letter_template)) {
    for (std::size_t i = 0; paragraph == "{changes}" && i < user.workloads.size(); ++i) {
      const std::string opening = user.workloads.size() > 1 ? fmt::format("{}. ", i + 1) : "";
      std::ranges::copy(DescribeWorkloadCase(user.workloads[i], opening), std::back_inserter(mail.body));
    }
    if (paragraph == "{changes}") continue;
    if (std::string text = Filled(paragraph, fillings); !Trim(text).empty()) mail.body.push_back({std::move(text)});
  }
  return mail;
}

}  // namespace effarchive
