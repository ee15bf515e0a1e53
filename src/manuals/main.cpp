// make_manuals FOLDER
#include <cstdio>
#include <filesystem>

#include "manuals.h"
#include "reports/output.h"

int main(int argc, char** argv) {
  using effarchive::WriteFile;
  try {
    const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
    std::filesystem::create_directories(folder);
    WriteFile(folder / "effarchive.1", effarchive::ManPage());
    WriteFile(folder / "effarchive.bash", effarchive::BashCompletion());
    WriteFile(folder / "_effarchive", effarchive::ZshCompletion());
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "make_manuals: %s\n", failure.what());
    return 2;
  }
}
