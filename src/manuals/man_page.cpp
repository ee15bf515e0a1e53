#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "cli/commands.h"
#include "manuals.h"

namespace effarchive {
namespace {

constexpr std::string_view kManHead = R"(.TH EFFARCHIVE 1 "" "effarchive )" EFFARCHIVE_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
effarchive \- who uses an HPC cluster well, and who leaves it idle
.SH SYNOPSIS
.B effarchive
.I COMMAND
.RI [ OPTION ...]
.br
.B effarchive \-\-version
.SH DESCRIPTION
Reads sacct dumps, job logs, PBS records and Ganglia exports into one archive of jobs, and ranks, charts and reviews
their efficiency. Results go to standard output; progress, warnings and summaries go to standard error.
.SH COMMANDS
)";

constexpr std::string_view kManTail = R"(.SH EXIT STATUS
.IP 0
Done.
.IP 1
\fBcheck\fR found a regression, or \fBverify\fR found damage.
.IP 2
A wrong call, a refused input or a failure. The archive is as it was.
.IP 3
\fBcheck\fR cannot tell.
.SH ENVIRONMENT
.TP
.BR EFFARCHIVE_ARCHIVE ", " EFFARCHIVE_CONFIG
The defaults of \fB\-\-archive\fR and \fB\-\-config\fR.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
.BR sacct (1),
and the manual in share/doc/effarchive.
)";

// Text that roff prints as it stands, so that it can be pasted into a shell.
std::string Roff(std::string_view text) {
  return "\\&" + Escaped(text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'\n', "\n\\&"}});
}

std::string RoffDisplay(std::string_view lines) { return fmt::format(".PP\n.EX\n{}\n.EE\n", Roff(lines)); }

std::string RoffOptions(const OptionGroup& group) {
  std::string text;
  for (const Option& option : group.options) {
    const std::string letter = option.letter ? fmt::format("-{}, ", option.letter) : "";
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", Roff(fmt::format("{}--{}", letter, option.name)),
                        Roff(option.value), Roff(option.help));
  }
  return text;
}

// A group that several commands have alike is printed once, after them.
bool IsShared(const OptionGroup& group) {
  int holders = 0;
  for (const Command& command : Commands()) {
    const auto namesake = std::ranges::find(command.option_groups, group.title, &OptionGroup::title);
    if (namesake == command.option_groups.end()) continue;
    if (RoffOptions(*namesake) != RoffOptions(group)) return false;
    ++holders;
  }
  return holders > 1;
}

}  // namespace

std::string ManPage() {
  std::string commands, shared_groups;
  std::set<std::string_view> printed;
  for (const Command& command : Commands()) {
    commands += fmt::format(".SS {} {}\n{}.\n", command.name, Roff(command.operands), Roff(command.summary));
    commands += RoffDisplay(fmt::to_string(fmt::join(command.examples, "\n")));
    std::vector<std::string_view> shared;
    for (const OptionGroup& group : command.option_groups) {
      if (!IsShared(group)) {
        commands += RoffOptions(group);
        continue;
      }
      shared.push_back(group.title);
      if (printed.insert(group.title).second)
        shared_groups += fmt::format(".SS {}\n{}", group.title, RoffOptions(group));
    }
    commands += fmt::format(".PP\nFrom SHARED OPTIONS: {}.\n", fmt::join(shared, "; "));
    if (command.details) commands += RoffDisplay(command.details());
  }
  return fmt::format("{}{}.SH SHARED OPTIONS\n{}{}", kManHead, commands, shared_groups, kManTail);
}

}  // namespace effarchive
