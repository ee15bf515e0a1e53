// Renders into a scratch folder and reads the result back.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "reports/writer.h"

namespace effarchive {

class RenderTest : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  static std::string Read(const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

  std::string Render(const Table& table, const OutputFormat& format, TerminalStyle style = {}) {
    OpenTable({format, file_, style})->Write(table);
    return Read(file_);
  }

  std::string Render(const Document& document, const OutputFormat& format, TerminalStyle style = {}) {
    WriteDocument(document, {format, file_, style});
    return Read(file_);
  }

  std::filesystem::path folder_ = testing::TempDir() + "effarchive-reports-" + std::to_string(getpid());
  std::filesystem::path file_ = folder_ / "result";
};

inline Table Ranking() {
  return {.headings = {{"account", "Account"},
                       {"jobs", "Jobs", Unit::kCount, Ideal::kNone, 2},
                       {"core_hours", "Core-hours", Unit::kHours},
                       {"cpu_eff", "CPU eff", Unit::kPercent, Ideal::kHigh, 1}},
          .rows = {{"physics", 1200, 45678.9, 91.25}, {"生物", 3, 2.5, Cell()}, {"chem", 7, 10.0, 100.0 / 7}},
          .total = {"Total", 1210, 45691.4, 88.0}};
}

inline Table OneCell(Unit unit, const Cell& cell) { return {.headings = {{"x", "X", unit}}, .rows = {{cell}}}; }

inline Document OneJob() {
  const Facts facts{{{{"state", "State", Unit::kState}, "TIMEOUT"},
                     {{"cpu_eff", "CPU", Unit::kPercent, Ideal::kHigh}, 25.0, "of 4 cores", true}}};
  const Table steps{.headings = {{"step", "Step"}, {"elapsed_s", "Elapsed", Unit::kSeconds}}, .rows = {{"batch", 90}}};
  return {"Job 7",
          {{"job", "", {facts}},
           {"steps", "Steps", {steps}},
           {"notes", "", {Paragraph{"It ran out of time.", Paragraph::Tone::kWarning}}}}};
}

}  // namespace effarchive
