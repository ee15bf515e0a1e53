// A command and its options, declared once for parsing, --help, the man page and shell completion.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace effarchive {

enum ExitStatus { kDone = 0, kFoundFault = 1, kFailed = 2, kCannotTell = 3 };

struct Option {
  std::string_view name;
  std::string_view value;  // What help calls its value; empty for a switch.
  std::string help;
  char letter = 0;
  bool is_repeatable = false;
  std::vector<std::string_view> choices;
};

// An option with a fixed set of values, which shells complete. They take the place of any "{}" in its help.
Option OneOf(std::vector<std::string_view> choices, Option option);

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

struct Command;

// What the user typed.
class Arguments {
 public:
  // Throws an Error for an unknown or repeated option, or the wrong number of operands.
  Arguments(const Command& command, const std::vector<std::string>& words);

  const std::vector<std::string>& operands() const { return operands_; }
  bool Has(std::string_view option) const { return options_.contains(option); }
  std::vector<std::string> All(std::string_view option) const;
  std::optional<std::string> Get(std::string_view option) const;
  std::vector<std::string_view> ChoicesOf(std::string_view option) const;
  // Throws an Error unless it is one of the option's choices.
  std::optional<std::string> GetChoice(std::string_view option) const;
  // Throws an Error unless it is a whole number of at least `least`.
  std::optional<std::size_t> GetCount(std::string_view option, std::size_t least = 1) const;

 private:
  const Command* command_;
  std::map<std::string, std::vector<std::string>, std::less<>> options_;
  std::vector<std::string> operands_;
};

struct Command {
  std::string_view name;
  std::string_view operands;  // `ID` is exactly one, `INPUT...` one or more, `[ID...]` any number, empty none.
  std::string_view summary;
  std::vector<std::string_view> examples;  // Each runs as it stands in a folder that holds sample-data/.
  std::vector<OptionGroup> option_groups;
  ExitStatus (*run)(const Arguments& arguments);
  std::string (*details)() = nullptr;  // For the end of its help.
  std::string_view readers;            // The heading that it stands under in the program's help.

  std::vector<Option> Options() const;
};

}  // namespace effarchive
