// libFuzzer's entry points, with two options beside libFuzzer's own.
//
//   --target=NAME    what to fuzz; without it, the names are listed
//   --seeds=FOLDER   where to write that target's own seeds first

#include <fmt/format.h>
#include <fmt/os.h>

#include <cstdint>
#include <cstdlib>
#include <span>

#include "base/error.h"
#include "base/strings.h"
#include "fuzz/targets.h"

namespace effarchive::testing {
namespace {

FuzzTarget& ChosenTarget() {
  static FuzzTarget target;
  return target;
}

void ChooseTarget(std::span<char*> arguments) {
  std::string_view name, seed_folder;
  for (std::string_view argument : arguments) {
    if (Consume(argument, "--target=")) name = argument;
    if (Consume(argument, "--seeds=")) seed_folder = argument;
  }
  FuzzTargets targets;
  AddFormatTargets(targets);
  AddBlockTarget(targets);
  AddJs1Target(targets);

  const auto chosen = targets.find(name);
  if (chosen == targets.end()) {
    for (const auto& [known, target] : targets) fmt::print("{}\n", known);
    std::exit(name.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  ChosenTarget() = chosen->second;
  if (seed_folder.empty()) return;
  for (int number = 0; const std::string& seed : ChosenTarget().seeds) {
    fmt::output_file(fmt::format("{}/seed-{}", seed_folder, ++number)).print("{}", seed);
  }
}

}  // namespace
}  // namespace effarchive::testing

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it so.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  effarchive::testing::ChooseTarget({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    effarchive::testing::ChosenTarget().run({reinterpret_cast<const char*>(data), size});
  } catch (const effarchive::Error&) {
    // A refusal is a right answer.
  }
  return 0;
}
