#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>
#include <filesystem>

#include "analysis/letters/follow_up.h"
#include "analysis/letters/letter.h"
#include "base/calendar.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/job_reader.h"
#include "cli/letter_files.h"
#include "cli/options.h"
#include "query/scan/data_days.h"
#include "reports/output.h"
#include "reports/text/mail.h"

namespace effarchive {
namespace {

class LetterDesk {
 public:
  LetterDesk(const JobReader& reader, std::filesystem::path folder)
      : reader_(reader), folder_(std::move(folder)), settings_(reader.settings), zone_(reader.archive.zone()) {
    if (std::filesystem::exists(folder_ / kLetterLog)) log_ = ReadLetterLog(folder_, zone_);
    for (const LoggedWorkload& entry : log_.entries) {
      Told& told = told_[entry.user];
      told = {std::max(told.day, entry.day), told.is_of_period || entry.period.Within(period_).Seconds() > 0};
    }
  }

  // Returns whether any job was selected.
  bool Draft(std::size_t top) {
    Filter filter = reader_.filter;
    filter.window = period_;
    std::vector<std::pair<std::string, std::string>> drafts;
    for (const UserCase& user : FindUserCases(reader_, filter, std::bind_front(&LetterDesk::IsDue, this), top))
      drafts.emplace_back(SafeFileName(user.jobs.name()) + ".eml", EncodeMail(LetterTo(user)));
    MakeFolder(folder_);
    if (!drafts.empty()) PutAwayEarlierDrafts();
    for (const auto& [file, text] : drafts) WriteFile(folder_ / file, text);
    // Last, so that a failure leaves no one logged without a letter.
    if (!drafts.empty()) OpenTable({kCsvFormat, folder_ / kLetterLog})->Write(log_.sheet);
    Tell(fmt::format("Drafted {} in {}, and sent nothing.", Plural(std::ssize(drafts), "letter"), folder_.native()));
    const bool has_jobs = !drafts.empty() || !DaysWithData(reader_.source, filter).empty();
    if (has_jobs && drafts.empty() && paused_ == 0)
      Tell("note", "no one has enough waste with a known cause; `effarchive report --fair --by user` says why");
    if (paused_ > 0) {
      Tell("note",
           fmt::format("passed over {} that had a letter about this period, or in the last {}; {} says when",
                       Plural(paused_, "user"), Plural(settings_.pause_days, "day"), (folder_ / kLetterLog).native()));
    }
    if (!drafts.empty() && reader_.settings.Keys({"letters"}).empty())
      Warn("the addresses end in @localhost, since the settings have no [letters] table");
    return has_jobs;
  }

 private:
  struct Told {
    std::int64_t day = 0;
    bool is_of_period = false;
  };

  bool IsDue(std::string_view user) {
    const auto told = told_.find(user);
    const bool is_due =
        told == told_.end() || (!told->second.is_of_period && today_ >= told->second.day + settings_.pause_days * kDay);
    paused_ += !is_due;
    return is_due;
  }

  Mail LetterTo(const UserCase& user) {
    const std::string login(user.jobs.name());
    const Mailbox to = settings_.MailboxOf(login);
    const auto told = told_.find(login);
    const Addressee addressee{to.name.empty() ? login : to.name,
                              told == told_.end() ? "" : FormatDay(told->second.day)};
    Mail mail = BlamingPlace(settings_.template_file, [&] {
      return WriteLetter(settings_.letter_template, user, addressee, NameOfPeriod(period_, zone_));
    });
    std::tie(mail.from, mail.to, mail.moment) = std::tie(settings_.sender, to, now_);
    if (to.address.empty()) Warn(fmt::format("the letter to {} has no address", login));
    if (told != told_.end() && !to.address.empty())
      mail.copy_to = settings_.PiOf(login, user.workloads.front().account);
    for (const WorkloadCase& one : user.workloads) {
      log_.Add({today_, login, std::string(one.name()), period_, one.jobs.totals.jobs,
                one.jobs.totals["judged_held_ms"].Hours().value_or(0), one.jobs.WastedHours().value_or(0),
                fmt::to_string(fmt::join(one.findings, ";")), to.address, mail.copy_to.address},
               zone_);
    }
    return mail;
  }

  // So that sending all of the folder sends none of them again.
  void PutAwayEarlierDrafts() const {
    for (const auto& [user, told] : told_) {
      const std::filesystem::path draft = folder_ / (SafeFileName(user) + ".eml"),
                                  shelf = folder_ / "earlier" / FormatDay(told.day);
      if (!std::filesystem::exists(draft)) continue;
      MakeFolder(shelf);
      std::filesystem::rename(draft, shelf / draft.filename());
    }
  }

  const JobReader& reader_;
  std::filesystem::path folder_;
  LetterSettings settings_;
  Zone zone_;
  Window period_ = reader_.PeriodFor("a letter");
  std::int64_t now_ = std::time(nullptr), today_ = zone_.ToWall(now_) / kDay * kDay;
  LetterLog log_;
  std::map<std::string, Told, std::less<>> told_;
  std::int64_t paused_ = 0;
};

void ShowFollowUp(const Arguments& arguments, const JobReader& reader, const std::filesystem::path& folder) {
  std::vector<LoggedWorkload> log = ReadLetterLog(folder, reader.archive.zone()).entries;
  std::erase_if(log, [users = NamesOf(arguments, "user")](const LoggedWorkload& entry) {
    return !users.empty() && std::ranges::count(users, entry.user) == 0;
  });
  const std::vector<FollowUp> results = FollowUpLetters(reader, reader.filter, log);
  OpenTable(StandardOutputOf(arguments))->Write(FollowUpTable(results, reader.archive.zone()));
  Tell(SumUpFollowUps(results));
}

ExitStatus RunLetters(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.Get("output").value_or("letters");
  if (folder.empty() || folder == "-")
    throw Error("-o names the folder for the letters and their log", "try -o letters/");
  const JobReader reader(arguments);
  bool is_empty = false;
  if (arguments.Has("follow-up")) {
    ShowFollowUp(arguments, reader, folder);
  } else {
    is_empty = !LetterDesk(reader, folder).Draft(arguments.GetCount("top").value_or(SIZE_MAX));
  }
  reader.TellCaveats(is_empty);
  return kDone;
}

}  // namespace

Command LettersCommand() {
  OptionGroup output = OutputOptions();
  *std::ranges::find(output.options, "output", &Option::name) = {
      "output", "DIR", "the folder of USER.eml and log.csv (default: letters)", 'o'};
  return {.name = "letters",
          .summary = "Draft an e-mail to each user with waste to cure, and see what came of it",
          .examples = {"effarchive letters --month 2025-10 --top 10 -o letters/",
                       "effarchive letters --follow-up -o letters/"},
          .option_groups = {{"Letters",
                             {{"top", "N", "write to no more than the N users with the most waste"},
                              {"follow-up", "", "draft nothing, and show each letter's workloads before and after"}}},
                            FilterOptions(),
                            SourceOptions(),
                            output},
          .run = RunLetters,
          .details = [] {
            return std::string(
                "Nothing is sent. The settings' [letters] table has the sender, the addresses and the template.\n");
          }};
}

}  // namespace effarchive
