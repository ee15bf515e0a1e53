#include <fmt/format.h>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "query/sql/sql.h"
#include "reports/output.h"

namespace effarchive {
namespace {

namespace fs = std::filesystem;

// SQLite's is no OutputFormat, since it takes whole tables with their types.
std::vector<std::string_view> ExportFormatNames() {
  auto names = NamesIn(OutputFormats(), [](const OutputFormat& one) { return one.is_for_export ? one.name : ""; });
  names.emplace_back("sqlite");
  return names;
}

// As --format says, else as the file's name does. Null for SQLite.
const OutputFormat* ExportFormatOf(const Arguments& arguments, const fs::path& file) {
  const std::string extension = file.has_extension() ? file.extension().native().substr(1) : "csv";
  const std::string name = Lowercase(arguments.Get("format").value_or(extension));
  if (name == "sqlite" || name == "sqlite3" || name == "db") return nullptr;
  const OutputFormat* format = FindOutputFormat(name);
  if (!format || !format->is_for_export) throw UnknownName("export format", name, ExportFormatNames());
  return format;
}

// Both, unless some are named.
std::vector<Relation> NamedRelations(const Arguments& arguments, const JobReader& reader) {
  std::vector relations{JobsRelation(reader.source, reader.filter), StepsRelation(reader.source, reader.filter)};
  const std::vector<std::string_view> tables = NamesIn(relations, &Relation::name);
  const std::vector<std::string>& names = arguments.operands();
  for (const std::string& name : names) {
    if (std::ranges::count(tables, name) == 0) throw UnknownName("table", name, tables);
  }
  std::erase_if(relations,
                [&](const Relation& one) { return !names.empty() && std::ranges::count(names, one.name) == 0; });
  return relations;
}

// SQLite stores any bytes as text, but Python and DuckDB refuse a whole table for one that is not UTF-8.
RowPage WithValidTexts(RowPage page) {
  for (Row& row : page.rows) {
    for (Cell& cell : row) {
      if (auto* text = std::get_if<std::string>(&cell)) *text = ValidUtf8(std::move(*text));
    }
  }
  if (page.next) page.next = [next = page.next] { return WithValidTexts(next()); };
  return page;
}

void MakeTextsValid(Relation& relation) {
  relation.prepare = [prepare = relation.prepare](const std::vector<std::size_t>& columns) {
    return [read = prepare(columns)](SegmentKey key) { return WithValidTexts(read(key)); };
  };
}

void WriteSqliteFile(std::vector<Relation> relations, const fs::path& file) {
  Output output(file);
  if (output.draft().empty()) throw Error("a SQLite database needs a file of its own", "name one: -o jobs.sqlite");
  std::ranges::for_each(relations, MakeTextsValid);
  ExportToSqlite(relations, output.draft());
  output.Commit();
}

ExitStatus RunExport(const Arguments& arguments) {
  const fs::path file = DestinationOf(arguments, kCsvFormat).file;
  const bool is_folder = !file.empty() && (fs::is_directory(file) || !file.has_filename());
  const OutputFormat* format = ExportFormatOf(arguments, is_folder ? fs::path() : file);
  const JobReader reader(arguments);
  const std::vector<Relation> relations = NamedRelations(arguments, reader);
  const auto write = [&](const Relation& relation, const fs::path& to) {
    WriteRelation(relation, *OpenTable({*format, to}));
  };

  if (is_folder) fs::create_directories(file);
  if (!format) {
    WriteSqliteFile(relations, is_folder ? file / "jobs.sqlite" : file);
  } else if (is_folder) {
    for (const Relation& relation : relations)
      write(relation, file / fmt::format("{}.{}", relation.name, format->extension));
  } else if (arguments.operands().size() > 1) {
    throw Error("one such file holds one table", "give -o a folder, such as out/, or a .sqlite file");
  } else {
    write(relations.front(), file);
  }
  reader.TellCaveats(false);
  return kDone;
}

std::string ExportDetails() {
  return "A TABLE is jobs or steps. A SQLite file or a folder takes both unless one is named; any other file, and\n"
         "standard output, takes jobs.\n";
}

}  // namespace

Command ExportCommand() {
  return {
      .name = "export",
      .operands = "[TABLE...]",
      .summary = "Write jobs and steps, with every column, for other tools",
      .examples = {"effarchive export -o jobs.sqlite", "effarchive export --format jsonl --month 2025-11 -o november/",
                   "effarchive export steps -o steps.csv"},
      .option_groups = {FilterOptions(),
                        SourceOptions(),
                        {"Output",
                         {OneOf(ExportFormatNames(),
                                {"format", "FORMAT", "{} (default: by the extension of -o, else csv)"}),
                          {"output", "PATH", "a file, or a folder if it is one or ends in /", 'o'}}}},
      .run = RunExport,
      .details = ExportDetails};
}

}  // namespace effarchive
