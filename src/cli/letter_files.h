// The files around letters: the log in their folder, and what the settings' [letters] table names.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "analysis/letters/log.h"
#include "result/mail.h"
#include "settings/settings_file.h"

namespace effarchive {

inline constexpr const char* kLetterLog = "log.csv";

LetterLog ReadLetterLog(const std::filesystem::path& folder, const Zone& zone);

class LetterSettings {
 public:
  explicit LetterSettings(const SettingsFile& settings);

  // From the address book, or else the login at the site's domain. The address is empty if neither gives one.
  Mailbox MailboxOf(std::string_view user) const;
  // The user's own in the address book, or else the account's.
  Mailbox PiOf(std::string_view user, std::string_view account) const;

  Mailbox sender;
  std::string letter_template, template_file;
  std::int64_t pause_days = 25;  // Monthly letters are drafted on days that differ a little.

 private:
  struct Person {
    Mailbox own, pi;
  };

  void ReadAddressBook(std::string_view text);

  std::string domain_;
  std::map<std::string, Person, std::less<>> people_;
  std::map<std::string, Mailbox> pis_;  // By account, in lower case.
};

}  // namespace effarchive
