#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/strings.h"
#include "cli/commands.h"
#include "manuals.h"

namespace effarchive {
namespace {

std::string ChoicesOf(const Option& option) { return fmt::to_string(fmt::join(option.choices, " ")); }

bool IsPath(std::string_view value) {
  return std::ranges::any_of(std::array{"FILE", "DIR", "FOLDER", "PATH", "INPUT", "ARCHIVE", "RUN"},
                             [&](std::string_view word) { return Contains(value, word); });
}

std::string BashCase(const Command& command) {
  std::string flags, values;
  for (const Option& option : command.Options()) {
    flags += fmt::format(" --{}", option.name);
    if (option.value.empty()) continue;
    values +=
        fmt::format("        --{}{}) {} ;;\n", option.name, option.letter ? fmt::format(" | -{}", option.letter) : "",
                    IsPath(option.value) ? "compopt -o default" : fmt::format("words='{}'", ChoicesOf(option)));
  }
  return fmt::format(R"(    {})
      case $previous in
{}        *) if [[ $current == -* ]]; then words='{}'; else {}; fi ;;
      esac ;;
)",
                     command.name, values, flags, IsPath(command.operands) ? "compopt -o default" : "true");
}

// For a description between single quotes.
std::string ZshText(std::string_view text) {
  return Escaped(text, {{'[', "\\["}, {']', "\\]"}, {':', "\\:"}, {'\\', "\\\\"}, {'\'', "'\\''"}});
}

std::string ZshCase(const Command& command) {
  std::vector<std::string> specs;
  for (const Option& option : command.Options()) {
    const std::string choices = ChoicesOf(option);
    const std::string action = IsPath(option.value) ? "_files" : choices.empty() ? " " : "(" + choices + ")";
    const std::string rest =
        fmt::format("[{}]{}", ZshText(option.help),
                    option.value.empty() ? "" : fmt::format(":{}:{}", ZshText(option.value), action));
    const std::string_view repeat = option.is_repeatable ? "*" : "";
    specs.push_back(fmt::format("'{}--{}{}'", repeat, option.name, rest));
    if (option.letter) specs.push_back(fmt::format("'{}-{}{}'", repeat, option.letter, rest));
  }
  if (!command.operands.empty()) {
    specs.push_back(fmt::format("'*:{}:{}'", ZshText(command.operands), IsPath(command.operands) ? "_files" : " "));
  }
  return fmt::format("  {}) _arguments \\\n    {} ;;\n", command.name, fmt::join(specs, " \\\n    "));
}

}  // namespace

std::string BashCompletion() {
  std::string names, cases;
  for (const Command& command : Commands()) {
    names += fmt::format("{} ", command.name);
    cases += BashCase(command);
  }
  return fmt::format(R"(_effarchive() {{
  local current=$2 previous=$3 words=
  ((COMP_CWORD > 1)) || words='{}--help --version'
  ((COMP_CWORD == 1)) || case ${{COMP_WORDS[1]}} in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -F _effarchive effarchive
)",
                     names, cases);
}

std::string ZshCompletion() {
  std::string names, cases;
  for (const Command& command : Commands()) {
    names += fmt::format("    '{}:{}'\n", command.name, ZshText(command.summary));
    cases += ZshCase(command);
  }
  return fmt::format(R"(#compdef effarchive
if ((CURRENT == 2)); then
  local -a described=(
{}  )
  _describe command described
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

}  // namespace effarchive
