#include "analysis/review/review.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "analysis/usage/usage.h"
#include "base/parallel.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "cli/budget_options.h"
#include "cli/console.h"
#include "cli/job_reader.h"
#include "cli/letter_files.h"
#include "cli/options.h"
#include "housekeeping/old_packs.h"
#include "reports/output.h"

namespace effarchive {
namespace {

// A reader must see that the figures are of a selection. Under --anonymize its values may be what is to be hidden.
std::string DescribeSelection(const Arguments& arguments) {
  std::vector<std::string> filters;
  for (const std::string_view option :
       {"account", "department", "partition", "qos", "state", "user", "name", "from", "where"}) {
    if (!arguments.Has(option)) continue;
    const bool may_name_people = option == "user" || option == "name" || option == "from" || option == "where";
    const bool is_hidden =
        (may_name_people && arguments.Has("anonymize")) || arguments.Has("per-account") || arguments.Has("usage");
    filters.push_back(is_hidden ? fmt::format("jobs chosen by --{}", option)
                                : fmt::format("--{} {}", option, fmt::join(arguments.All(option), ",")));
  }
  return fmt::to_string(fmt::join(filters, ", "));
}

ReviewRequest RequestOf(const Arguments& arguments, const JobReader& reader) {
  ReviewRequest request{.filter = reader.filter, .selection = DescribeSelection(arguments)};
  request.filter.window = reader.PeriodFor("a review");
  request.clusters = NamesOf(arguments, "cluster");
  request.partitions = NamesOf(arguments, "partition");
  reader.settings.AllowOnly({"review"}, SplitList("site,usage_by"));
  request.site_name = reader.settings.GetText({"review", "site"}).value_or("");
  request.remarks = arguments.Get("remarks").value_or("");
  if (const auto path = arguments.Get("budgets")) request.budgets = BudgetsOf(*path, arguments, reader);
  if (const auto folder = arguments.Get("letters"))
    request.letters = ReadLetterLog(*folder, reader.archive.zone()).entries;
  if (arguments.Has("anonymize")) {
    request.pseudonym_key = reader.settings.GetText({"pseudonym_key"}).value_or("");
    if (request.pseudonym_key == "") Warn("without a pseudonym_key in the settings, anyone can test a guess at a name");
  }
  return request;
}

void WritePack(const Document& review, const std::filesystem::path& folder, const char* workbook = kReviewWorkbook,
               const char* page = kReviewPage) {
  MakeFolder(folder);
  const auto write_workbook = [&] { WriteDocument(review, {kXlsxFormat, folder / workbook}); };
  const auto write_page = [&] { WriteDocument(review, {kHtmlFormat, folder / page}); };
  // A thread that took up another account's pack while it waited would hold both in memory.
  tbb::this_task_arena::isolate([&] { RunSideBySide({write_workbook, write_page}); });
}

// Other attributes, such as a name or a PI, could tell who is meant.
GroupKeys UsageKeysOf(const JobReader& reader) {
  const std::vector<std::string> chosen = reader.settings.GetTexts({"review", "usage_by"});
  if (!chosen.empty()) return reader.FindKeys(fmt::to_string(fmt::join(chosen, ",")));
  GroupKeys keys;
  for (const GroupKey& key : reader.SiteKeys()) {
    const auto is_of_kind = [&](std::string_view kind) { return key.heading().name.ends_with(kind); };
    if (std::ranges::any_of(SplitList("field,field_of_science,faculty,funder,institution"), is_of_kind))
      keys.push_back(&key);
  }
  return keys;
}

void WriteSitesPack(const Document& review, const std::filesystem::path& folder, const char* workbook,
                    const char* page) {
  WritePack(review, folder, workbook, page);
  for (const Block& block : review.sections.front().blocks) {
    const auto* paragraph = std::get_if<Paragraph>(&block);
    if (paragraph && paragraph->tone == Paragraph::Tone::kWarning) Warn(paragraph->text);
  }
  Tell(fmt::format("Wrote {} and {}.", (folder / workbook).native(), (folder / page).native()));
}

// Returns their folders.
std::set<std::filesystem::path> WriteAccountsPacks(const JobReader& reader, const ReviewRequest& request,
                                                   const std::filesystem::path& folder) {
  std::mutex mutex;
  std::set<std::filesystem::path> packs;
  ReviewEachAccount(reader, request, [&](const std::string& account, const Document& own) {
    const std::filesystem::path pack = folder / SafeFileName(account);
    WritePack(own, pack);
    const std::lock_guard lock(mutex);
    packs.insert(pack);
  });
  Tell(fmt::format("Wrote the packs of {} in {}.", Plural(std::ssize(packs), "account"), folder.native()));
  return packs;
}

void TellOfOldPacks(const OldPacks& packs, const std::filesystem::path& folder) {
  const auto files = [](std::int64_t count) { return Plural(count, "file") + " of an earlier review"; };
  if (packs.files_kept > 0) Tell("note", fmt::format("{} also holds {}", folder.native(), files(packs.files_kept)));
  if (packs.files_removed > 0)
    Tell(fmt::format("Removed {} from {}, for the names in them.", files(packs.files_removed), folder.native()));
  for (const std::filesystem::path& file : packs.foreign)
    Warn(fmt::format("{} may hold names, but is left, since it is not as a review wrote it", file.native()));
}

ExitStatus RunReview(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.Get("output").value_or("review");
  if (folder.empty() || folder == "-" || folder.extension() == ".xlsx" || folder.extension() == ".html") {
    throw Error("-o names the folder for review.xlsx and review.html", "try -o review/");
  }
  const JobReader reader(arguments);
  const ReviewRequest request = RequestOf(arguments, reader);
  reader.WarnOfUnknownNames();
  if (arguments.Has("usage")) {
    for (const std::string_view option : {"per-account", "budgets", "letters"}) {
      if (arguments.Has(option))
        throw Error("a usage report names no account and no user", fmt::format("leave out --usage, or --{}", option));
    }
    WriteSitesPack(UsageReport(reader, request, UsageKeysOf(reader)), folder, "usage.xlsx", "usage.html");
    return kDone;
  }
  WriteSitesPack(ReviewOfSite(reader, request), folder, kReviewWorkbook, kReviewPage);
  const std::filesystem::path accounts = folder / "accounts";
  std::set<std::filesystem::path> fresh;
  if (arguments.Has("per-account")) fresh = WriteAccountsPacks(reader, request, accounts);
  TellOfOldPacks(RemoveOldPacks(accounts, fresh, reader.archive, arguments.Has("anonymize")), accounts);
  return kDone;
}

}  // namespace

Command ReviewCommand() {
  return {
      .name = "review",
      .summary = "Write a period's allocation review as a workbook and a page",
      .examples = {"effarchive review --month 2025-11 -o review/", "effarchive review --year 2025 --usage -o review/",
                   "effarchive review --quarter 2025-Q4 --budgets sample-data/budgets.csv --per-account -o review/"},
      .option_groups = {{"Review",
                         {{"output", "DIR", "the folder for review.xlsx and review.html (default: review)", 'o'},
                          {"budgets", "FILE", "the awards, as `effarchive budgets` reads them"},
                          {"usage", "",
                           "write usage.xlsx and usage.html instead: the funder's report, which names no one"},
                          {"remarks", "TEXT", "your own words, to stand first"},
                          {"letters", "DIR", "add what the letters in this folder have won back"},
                          {"per-account", "", "also DIR/accounts/NAME/, each with one account's data and no other's"},
                          {"anonymize", "", "replace people and job names with stable pseudonyms"}}},
                        FilterOptions(),
                        SourceOptions()},
      .run = RunReview};
}

}  // namespace effarchive
