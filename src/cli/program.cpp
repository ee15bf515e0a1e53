#include "cli/program.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/options.h"
#include "housekeeping/archive_guard.h"
#include "reports/output.h"
#include "system/interruption.h"

namespace effarchive {
namespace {

constexpr std::size_t kMostThreads = 256;

ExitStatus Print(std::string_view text) {
  WriteFile({}, text);
  return kDone;
}

// Removes the command's name from the words. The common options may come before it.
const Command* TakeCommand(std::vector<std::string>& words) {
  const auto takes_value = [](const std::string& word) {
    return std::ranges::any_of(CommonOptions().options, [&](const Option& option) {
      return !option.value.empty() && std::string_view(word).substr(word.starts_with("--") ? 2 : 0) == option.name;
    });
  };
  auto word = words.begin();
  while (word != words.end() && word->starts_with('-')) word += takes_value(*word) && word + 1 != words.end() ? 2 : 1;
  if (word == words.end()) return nullptr;

  const auto command = std::ranges::find(Commands(), *word, &Command::name);
  if (command == Commands().end()) throw UnknownName("command", *word, NamesIn(Commands(), &Command::name));
  words.erase(word);
  return &*command;
}

ExitStatus Dispatch(std::vector<std::string> words) {
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  if (!words.empty() && words.front() == "help") words.front() = "--help";
  const Command* command = TakeCommand(words);
  if (!command) {
    if (has("--version")) return Print("effarchive " EFFARCHIVE_VERSION "\n");
    if (has("--help") || has("-h")) return Print(ProgramHelp());
    throw Error("no command is given", "start with `effarchive ingest dump.csv`, or see `effarchive --help`");
  }
  const Arguments arguments(*command, words);
  if (arguments.Has("help")) return Print(CommandHelp(*command));
  ProtectArchivesAndInputs(ArchiveFileOf(arguments));

  const std::size_t threads =
      std::min(arguments.GetCount("threads").value_or(tbb::info::default_concurrency()), kMostThreads);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(static_cast<int>(threads)).execute([&] { return command->run(arguments); });
}

ExitStatus Fail(std::string_view message, std::string_view hint = {}) {
  EndIfInterrupted();  // A failure that a signal brought about is not worth telling.
  Tell("error", message);
  if (!hint.empty()) Tell("hint", hint);
  return kFailed;
}

}  // namespace

ExitStatus RunProgram(std::vector<std::string> words) {
  try {
    const ExitStatus status = Dispatch(std::move(words));
    EndIfInterrupted();
    return status;
  } catch (const Error& error) {
    return Fail(error.what(), error.hint());
  } catch (const std::bad_alloc&) {
    return Fail("out of memory");
  } catch (const std::exception& failure) {
    return Fail(failure.what());
  }
}

}  // namespace effarchive
