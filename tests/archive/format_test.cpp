// Ties all that is stored to the format's version. tests/fixtures/format-N.schema describes version N.
#include "archive/store/format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "archive/forgotten.h"
#include "archive/ledger.h"
#include "archive/node_listings.h"
#include "archive/series/stretches.h"
#include "support/scratch.h"

namespace effarchive {
namespace {

using SchemaLines = std::set<std::string>;

// Members' offsets are no part of the format, so an operand goes by the name of its column.
std::string DescribePredictor(const Predictor& predictor, const Schema& columns) {
  const auto name = [&](Predictor::Operand operand) {
    const auto column = std::ranges::find(columns, operand.offset, &StoredColumn::offset);
    return fmt::format("{}{}", operand.is_of_anchor ? "anchor." : "", column == columns.end() ? "?" : column->name);
  };
  const auto rule = static_cast<int>(predictor.rule);
  if (predictor.rule <= Predictor::Rule::kPreviousRow) return fmt::to_string(rule);
  return fmt::format("{} of {} and {}", rule, name(predictor.a), name(predictor.b));
}

void DescribeBlock(const std::string& block, const Schema& schema, const Schema& operands, SchemaLines& lines) {
  for (const StoredColumn& column : schema) {
    lines.insert(fmt::format("{} column {}: type {}, guess {}", block, column.name, static_cast<int>(column.type),
                             DescribePredictor(column.predictor, operands)));
    if (column.highest > 0) lines.insert(fmt::format("size of enumeration {}: {}", column.name, column.highest + 1));
  }
}

// What is not stored in columns is described by the bytes of a sample.
void DescribeSamples(SchemaLines& lines) {
  const auto add = [&](std::string_view what, const std::string& bytes) {
    const std::vector<std::uint8_t> codes(bytes.begin(), bytes.end());
    lines.insert(fmt::format("sample of {}: {:02x}", what, fmt::join(codes, "")));
  };
  const testing::Scratch scratch;
  Archive archive({.file = scratch / "a.db", .zone = "UTC"}, Access::kCreate);
  AddLedgerPart(archive, std::array{LedgerEntry{.id = 1,
                                                .path = "p",
                                                .format = "f",
                                                .options = "o",
                                                .size = 2,
                                                .changed_ns = 3,
                                                .fingerprint = 4,
                                                .ingested_at = 5,
                                                .records = 6,
                                                .rejected_lines = 7,
                                                .rejections = {{8, "c"}}}});
  WriteNodeListing(archive, {1, "c", {{"h", "p", 2, 3, 4, 5, 6}}, {{"c", "a", "p"}}});
  WriteExclusions(archive, {{"k", {{{1}, {2}, {3}}}, 4, 5, 6, {7}, {8}, {9}, {10}, 11}});
  add("a label", EncodeLabel({BlockLabel::Kind::kSamples, "n", "UTC"}, 1));
  for (const std::string& name : archive.AttachmentNames("")) add(name, archive.ReadAttachment(name));
  add("a series", EncodeStretches(std::array{Stretch{60, 60, {1.5}, {{1, 60, 120}}}}));
  const Segment segment{{{1, 2, 3}, {4, 5, 6}},
                        {7, 8},
                        9,
                        10,
                        {11, 12},
                        {13, 14},
                        true,
                        {{{15, 16}, {17, 18}, {19, 20}}},
                        {21, 22},
                        23,
                        24,
                        25,
                        26,
                        {27, 28, 29, 30, 31},
                        {{{32, 33}}}};
  add("the name of a block of records", LabelOfRecords(segment.span).name);
  TextPool texts;
  for (const std::string_view step : {"0", "120", "batch"}) {
    const Place place = PlaceOf(Record{.id = {7, IdForm::kArrayTask, 3}, .step = texts.Intern(step)});
    lines.insert(fmt::format("place of 7_3.{}: {} {:x} {}", step, place.number, place.task, place.step));
  }
  add("the manifest", EncodeManifest({.rules_version = 1,
                                      .subtotal_names = {"s"},
                                      .zone = "UTC",
                                      .segments = {{segment.key(), segment}},
                                      .attachments = {{"a", {6, 7}}}}));
}

SchemaLines TodaysSchema() {
  SchemaLines lines;
  for (int kind = 0; kind <= static_cast<int>(RecordKind::kOtherStep); ++kind) {
    const Schema& schema = RecordSchema(static_cast<RecordKind>(kind));
    DescribeBlock(fmt::format("records {}", kind), schema, schema, lines);
  }
  Schema of_jobs;
  for (const Schema& schema : JobSchemas()) of_jobs.insert(of_jobs.end(), schema.begin(), schema.end());
  for (std::size_t i = 0; i < kJobBlocks; ++i)
    DescribeBlock(fmt::format("jobs {}", i), JobSchemas()[i], of_jobs, lines);
  for (std::size_t i = 0; i < kSources.size(); ++i)
    lines.insert(fmt::format("records source {}: {}", i, kSources[i].name));
  for (int i = 1; i <= static_cast<int>(State::kLast); ++i)
    lines.insert(fmt::format("records state {}: {}", i, StateName(static_cast<State>(i))));
  for (std::size_t i = 0; i < kBoundedFields.size(); ++i) {
    const auto column = std::ranges::find(of_jobs, OffsetIn<Job>(kBoundedFields[i]), &StoredColumn::offset);
    lines.insert(fmt::format("bounds {}: {}", i, column->name));
  }
  DescribeSamples(lines);
  return lines;
}

SchemaLines PinnedSchema(int version) {
  SchemaLines lines;
  std::ifstream file(fmt::format("{}/tests/fixtures/format-{}.schema", EFFARCHIVE_SOURCE_DIR, version));
  for (std::string line; std::getline(file, line);) lines.insert(line);
  return lines;
}

std::string LinesOnlyIn(const SchemaLines& some, const SchemaLines& others) {
  std::string text;
  for (const std::string& line : some) text += others.contains(line) ? "" : line + '\n';
  return text;
}

TEST(StoredSchema, IsThatOfTheFormatsVersion) {
  const SchemaLines today = TodaysSchema(), pinned = PinnedSchema(kFormatVersion);
  if (today == pinned) return;
  const std::string draft = std::filesystem::absolute("format.schema");
  std::ofstream(draft) << LinesOnlyIn(today, {});
  FAIL() << fmt::format(
      "What is stored has changed.\nNew:\n{}Gone:\n{}If version {} has been released, raise kFormatVersion. "
      "Then move {} to tests/fixtures/format-VERSION.schema.",
      LinesOnlyIn(today, pinned), LinesOnlyIn(pinned, today), kFormatVersion, draft);
}

TEST(StoredSchema, KeepsEveryColumnAndCodeOfEarlierRecords) {
  for (int version = 2; version < kFormatVersion; ++version) {
    SchemaLines earlier = PinnedSchema(version);
    std::erase_if(earlier, [](const std::string& line) { return !line.starts_with("records "); });
    EXPECT_FALSE(earlier.empty()) << version;
    EXPECT_EQ(LinesOnlyIn(earlier, TodaysSchema()), "") << version;
  }
}

}  // namespace
}  // namespace effarchive
