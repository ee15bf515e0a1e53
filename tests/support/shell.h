// Runs the real program as a user does.
#pragma once

#include <sys/wait.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/scratch.h"

namespace effarchive::testing {

struct Ran {
  int status;
  std::string out, err;
};

using CsvRow = std::map<std::string, std::string>;

// A scratch folder with a link to sample-data, in UTC, with `effarchive` on the path.
class Shell : public Scratch {
 public:
  Shell() { std::filesystem::create_directory_symlink(EFFARCHIVE_SOURCE_DIR "/sample-data", folder() / "sample-data"); }

  Ran Run(const std::string& script) const {
    const std::string setup = "cd '" + folder().string() +
                              "'; export TZ=UTC PATH='" EFFARCHIVE_BINARY_DIR "':\"$PATH\"\n" +
                              "unset EFFARCHIVE_ARCHIVE EFFARCHIVE_CONFIG XDG_CONFIG_DIRS NO_COLOR COLUMNS\n";
    const std::string file = Write(".script", setup + "{\n" + script + "\n} </dev/null >.out 2>.err");
    const int status = std::system(("bash -o pipefail '" + file + "'").c_str());  // NOLINT(cert-env33-c)
    return {WEXITSTATUS(status), Read(".out"), Read(".err")};
  }

  // The standard output of a script that must succeed.
  std::string Out(const std::string& script) const {
    const Ran ran = Run(script);
    if (ran.status != 0)
      throw std::runtime_error(script + " gave status " + std::to_string(ran.status) + ": " + ran.err);
    return ran.out;
  }

  // The rows of a command's --format csv, by column name.
  std::vector<CsvRow> Csv(const std::string& command) const { return ParseCsv(Out(command + " --format csv")); }

  static std::vector<CsvRow> ParseCsv(std::string_view text) {
    std::vector<std::vector<std::string>> lines(1, {""});
    bool is_quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '"' && !(is_quoted && text.substr(i, 2) == "\"\"" && ++i > 0)) {
        is_quoted = !is_quoted;
      } else if (text[i] == ',' && !is_quoted) {
        lines.back().emplace_back();
      } else if (text[i] == '\n' && !is_quoted) {
        lines.emplace_back(1);
      } else {
        lines.back().back() += text[i];
      }
    }
    std::vector<CsvRow> rows;
    for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
      CsvRow& row = rows.emplace_back();
      for (std::size_t i = 0; i < lines[0].size(); ++i) row[lines[0][i]] = lines[line].at(i);
    }
    return rows;
  }
};

}  // namespace effarchive::testing
