#include "cli/help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "cli/commands.h"

namespace effarchive {

std::string FormatGlossary(std::string_view title, const Glossary& entries) {
  constexpr std::size_t kTermWidth = 26, kLineWidth = 100;
  std::string text = fmt::format("{}:\n", title);
  for (const auto& [term, meaning] : entries) {
    std::string line = fmt::format("  {:<{}}", term, kTermWidth - 2);
    for (const std::string_view word : SplitList(meaning, ' ')) {
      if (line.size() + word.size() >= kLineWidth) text += std::exchange(line, std::string(kTermWidth, ' ')) + '\n';
      line.append(" ").append(word);
    }
    text += line + '\n';
  }
  return text;
}

std::string ProgramHelp() {
  std::string groups;
  Glossary commands;
  for (const Command& command : Commands()) {
    commands.emplace_back(command.name, command.summary);
    const bool ends_group = &command == &Commands().back() || std::next(&command)->readers != command.readers;
    if (ends_group) groups += FormatGlossary(command.readers, std::exchange(commands, {})) + '\n';
  }
  return "effarchive: who uses an HPC cluster well, and who leaves it idle.\n\n"
         "Usage: effarchive COMMAND [OPTION...]\n\n"
         "Examples:\n"
         "  effarchive job 123\n"
         "  effarchive ingest dump.csv && effarchive report --by account\n"
         "  effarchive jobs --since 7d --where 'cpu_eff<25'\n\n" +
         groups +
         "`effarchive COMMAND --help` gives a command's options and examples,\n"
         "and `effarchive --version` the version.\n";
}

std::string CommandHelp(const Command& command) {
  std::string text =
      fmt::format("{}.\n\nUsage: effarchive {} {}{}[OPTION...]\n\nExamples:\n  {}\n", command.summary, command.name,
                  command.operands, command.operands.empty() ? "" : " ", fmt::join(command.examples, "\n  "));
  for (const OptionGroup& group : command.option_groups) {
    Glossary options;
    for (const Option& option : group.options) {
      const std::string letter = option.letter ? fmt::format("-{}, ", option.letter) : "";
      options.emplace_back(fmt::format("{}--{} {}", letter, option.name, option.value), option.help);
    }
    text += '\n' + FormatGlossary(group.title, options);
  }
  return command.details ? text + '\n' + command.details() : text;
}

}  // namespace effarchive
