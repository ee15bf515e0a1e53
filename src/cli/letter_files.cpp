#include "cli/letter_files.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/letters/letter.h"
#include "ingest/live.h"
#include "parsers/site/sheet.h"
#include "reports/text/mail.h"
#include "system/small_file.h"

namespace effarchive {
namespace {

// `help@example.org` or `Help Desk <help@example.org>`. Empty gives none.
Mailbox ParseMailbox(std::string_view text) {
  const std::size_t bracket = text.ends_with('>') ? text.rfind('<') : std::string_view::npos;
  Mailbox mailbox{.address = std::string(text)};
  if (bracket != std::string_view::npos) {
    std::string_view name = Trim(text.substr(0, bracket));
    if (Consume(name, "\"")) name = WithoutTrailing(name, "\"");
    mailbox = {std::string(name), std::string(text.substr(bracket + 1, text.size() - bracket - 2))};
  }
  if (text.empty() || IsMailAddress(mailbox.address)) return mailbox;
  throw Error(fmt::format("'{}' is not one e-mail address", text), "write it as name@example.org, in ASCII");
}

}  // namespace

LetterLog ReadLetterLog(const std::filesystem::path& folder, const Zone& zone) {
  const std::string file = folder / kLetterLog;
  if (!std::filesystem::exists(file))
    throw Error(fmt::format("there is no {}", file), "name the folder in which `effarchive letters` drafted them");
  const std::string text = ReadSmallFile(file, /*most_mebibytes=*/64, ReadFor::kRewriting);
  return BlamingPlace(file, [&] { return LetterLog(ParseSheet(text, "user"), zone); });
}

LetterSettings::LetterSettings(const SettingsFile& settings)
    : letter_template(kUsualLetter), domain_(settings.GetText({"letters", "domain"}).value_or("localhost")) {
  settings.AllowOnly({"letters"}, SplitList("from,domain,addresses,template,pause_days,pis"));
  const auto mailbox = [&](const SettingsFile::Path& path) {
    const std::string text = settings.GetText(path).value_or("");
    return BlamingPlace(settings.Place(path), [&] { return ParseMailbox(Trim(text)); });
  };
  if (domain_.starts_with('@')) domain_.erase(0, 1);
  if (!IsMailAddress("user@" + domain_))
    throw settings.Wrong({"letters", "domain"}, R"(a domain such as "example.org")");
  sender = mailbox({"letters", "from"});
  if (sender.address.empty()) sender.address = fmt::format("{}@{}", OwnLogin(), domain_);
  for (const std::string& account : settings.Keys({"letters", "pis"}))
    pis_[Lowercase(account)] = mailbox({"letters", "pis", account});
  if (const Real days = settings.GetNumber({"letters", "pause_days"})) {
    if (!(*days >= 0 && *days <= 10'000)) throw settings.Wrong({"letters", "pause_days"}, "a number from 0 to 10000");
    pause_days = std::llround(*days);
  }
  if (const auto file = settings.GetFile({"letters", "template"})) {
    template_file = *file;
    letter_template = ReadSmallFile(*file, /*most_mebibytes=*/1);
  }
  if (const auto file = settings.GetFile({"letters", "addresses"})) {
    const std::string text = ReadSmallFile(*file, /*most_mebibytes=*/32);
    BlamingPlace(*file, [&] { ReadAddressBook(text); });
    if (!settings.GetText({"letters", "domain"})) domain_.clear();
  }
}

void LetterSettings::ReadAddressBook(std::string_view text) {
  const Table book = ParseSheet(text, "user,login,username,user_name");
  const auto column_of = [&](std::string_view names) -> std::size_t {
    return std::ranges::find_first_of(book.headings, SplitList(names), {}, &Heading::name) - book.headings.begin();
  };
  const std::size_t user = column_of("user"), name = column_of("name,full_name"),
                    pi = column_of("pi,pi_email,pi_e_mail,cc"),
                    address = column_of("email,e_mail,mail,address,email_address,e_mail_address");
  if (address == book.headings.size())
    throw Error("there is no column 'email'", "the columns are: user, email, name, pi");
  for (const Row& row : book.rows) {
    const auto cell = [&](std::size_t column) { return column < row.size() ? TextOf(row[column]) : ""; };
    Person person{ParseMailbox(cell(address)), ParseMailbox(cell(pi))};
    if (!cell(name).empty()) person.own.name = cell(name);
    const Person& first = people_.try_emplace(std::string(cell(user)), person).first->second;
    if (first.own.address != person.own.address) throw Error(fmt::format("{} has two addresses", cell(user)));
  }
}

Mailbox LetterSettings::MailboxOf(std::string_view user) const {
  const auto found = people_.find(user);
  Mailbox mailbox = found == people_.end() ? Mailbox() : found->second.own;
  const std::string usual = Contains(user, "@") ? std::string(user) : fmt::format("{}@{}", user, domain_);
  if (mailbox.address.empty() && IsMailAddress(usual)) mailbox.address = usual;
  return mailbox;
}

Mailbox LetterSettings::PiOf(std::string_view user, std::string_view account) const {
  if (const auto own = people_.find(user); own != people_.end() && !own->second.pi.address.empty())
    return own->second.pi;
  const auto found = pis_.find(Lowercase(account));
  return found == pis_.end() ? Mailbox() : found->second;
}

}  // namespace effarchive
