#include "cli/command.h"

#include <fmt/format.h>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

namespace po = boost::program_options;

std::vector<po::option> Tokenise(const Command& command, const std::vector<std::string>& words) {
  po::options_description description;
  std::vector<std::string> names;
  for (const Option& option : command.Options()) {
    const std::string spelling =
        option.letter ? fmt::format("{},{}", option.name, option.letter) : std::string(option.name);
    description.add_options()(spelling.c_str(), new po::untyped_value(option.value.empty()));  // It takes ownership.
    names.push_back(fmt::format("--{}", option.name));
  }
  try {
    // No abbreviations: a script that used one would break when an option is added.
    const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    return po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string typed = error.get_option_name();
    throw UnknownName("option", typed.substr(0, typed.find('=')),
                      std::vector<std::string_view>(names.begin(), names.end()));
  } catch (const po::error& error) {
    throw Error(error.what(), fmt::format("see `effarchive {} --help`", command.name));
  }
}

void CheckCounts(const Command& command, const Arguments& arguments) {
  const std::string usage = fmt::format("usage: effarchive {} {}", command.name, command.operands);
  for (const Option& option : command.Options()) {
    if (arguments.All(option.name).size() > 1 && !option.is_repeatable)
      throw Error(fmt::format("--{} is given twice", option.name));
  }
  const std::size_t most = Contains(command.operands, "...") ? SIZE_MAX : command.operands.empty() ? 0 : 1;
  if (arguments.operands().size() > most)
    throw Error(fmt::format("unexpected '{}'", arguments.operands()[most]), usage);
  if (arguments.operands().empty() && most > 0 && !command.operands.starts_with('[')) {
    throw Error(fmt::format("{} needs {}", command.name, command.operands), usage);
  }
}

}  // namespace

Option OneOf(std::vector<std::string_view> choices, Option option) {
  option.help = fmt::format(fmt::runtime(option.help), Alternatives(choices));
  option.choices = std::move(choices);
  return option;
}

std::vector<Option> Command::Options() const {
  std::vector<Option> options;
  for (const OptionGroup& group : option_groups) std::ranges::copy(group.options, std::back_inserter(options));
  return options;
}

Arguments::Arguments(const Command& command, const std::vector<std::string>& words) : command_(&command) {
  for (const po::option& token : Tokenise(command, words)) {
    std::vector<std::string>& values = token.position_key >= 0 ? operands_ : options_[token.string_key];
    values.insert(values.end(), token.value.begin(), token.value.end());
  }
  if (!Has("help")) CheckCounts(command, *this);
}

std::vector<std::string> Arguments::All(std::string_view option) const {
  const auto found = options_.find(option);
  return found == options_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::Get(std::string_view option) const {
  const std::vector<std::string> values = All(option);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string_view> Arguments::ChoicesOf(std::string_view option) const {
  for (const Option& declared : command_->Options()) {
    if (declared.name == option) return declared.choices;
  }
  return {};
}

std::optional<std::string> Arguments::GetChoice(std::string_view option) const {
  std::optional<std::string> choice = Get(option);
  const std::vector<std::string_view> choices = ChoicesOf(option);
  if (choice && std::ranges::count(choices, *choice) == 0)
    throw UnknownName(fmt::format("value of --{}", option), *choice, choices);
  return choice;
}

std::optional<std::size_t> Arguments::GetCount(std::string_view option, std::size_t least) const {
  const std::optional<std::string> text = Get(option);
  if (!text) return std::nullopt;
  const Number count = ParseInteger(*text);
  if (count < static_cast<std::int64_t>(least)) {
    throw Error(fmt::format("--{} needs a whole number of at least {}, not '{}'", option, least, *text));
  }
  return *count;
}

}  // namespace effarchive
