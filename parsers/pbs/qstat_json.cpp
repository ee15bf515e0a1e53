// `qstat -f -F json`. Until late 2023 Pro wrote numbers, escapes, quotes and nesting that JSON forbids, so a JSON
// library would lose whole dumps. It does put each member on a line of its own, and that is what is read here.

#include <simdjson.h>

#include "model/strings.h"
#include "parsers/pbs/formats.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/values.h"
#include "parsers/text/lines.h"
#include "parsers/text/opening.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

// The `"123.server":{` that opens a job.
struct JsonJobKey {
  std::string_view id;
  std::size_t start, brace;
};

std::optional<JsonJobKey> JobKeyBefore(std::string_view text, std::size_t brace) {
  std::string_view before = text.substr(0, brace);
  for (const char expected : {':', '"'}) {
    before = before.substr(0, before.find_last_not_of(" \t\r\n") + 1);
    if (!before.ends_with(expected)) return std::nullopt;
    before.remove_suffix(1);
  }
  const std::size_t start = before.find_last_of("\"\\{");
  if (start == std::string_view::npos || before[start] != '"') return std::nullopt;
  const std::string_view id = before.substr(start + 1);
  if (!ParsePbsId(id) || !Contains(id, ".")) return std::nullopt;
  return JsonJobKey{id, start, brace};
}

std::optional<JsonJobKey> FirstJobKey(std::string_view text, std::size_t from = 0) {
  for (std::size_t brace = text.find('{', from); brace != std::string_view::npos; brace = text.find('{', brace + 1)) {
    if (const std::optional<JsonJobKey> key = JobKeyBefore(text, brace)) return key;
  }
  return std::nullopt;
}

std::size_t MeasureJsonJobs(std::string_view text) {
  for (std::size_t brace = text.rfind('{'); brace != std::string_view::npos; brace = text.substr(0, brace).rfind('{')) {
    if (const std::optional<JsonJobKey> key = JobKeyBefore(text, brace)) return key->start;
  }
  return 0;
}

// Lays out JSON that another program has compacted, and so has made valid, as qstat does.
void PutMembersOnLines(std::string_view compact, std::string& lines) {
  lines.clear();
  bool is_in_string = false;
  bool is_escaped = false;
  for (const char c : compact) {
    if (!is_in_string && c == '}') lines += '\n';
    lines += c;
    if (!is_in_string && (c == '{' || c == ',' || c == '}')) lines += '\n';
    if (c == '"' && !is_escaped) is_in_string = !is_in_string;
    is_escaped = c == '\\' && !is_escaped;
  }
}

class QstatJsonParser {
 public:
  QstatJsonParser(const Zone& zone, RecordSink& sink) : reader_(Source::kQstat, StampReader(zone), sink), sink_(sink) {}

  void Parse(std::string_view text, bool is_last) {
    for (std::optional<JsonJobKey> key = FirstJobKey(text); key;) {
      const std::optional<JsonJobKey> next = FirstJobKey(text, key->brace + 1);
      const std::string_view members = text.substr(0, next ? next->start : text.size()).substr(key->brace + 1);
      const bool is_closed = ReadMembers(members, reader_.Begin(key->id, key->id));
      if (is_closed || next || !is_last) {
        reader_.AcceptListed();
      } else {
        sink_.Reject(key->id, "the file ends in the middle of this job");
      }
      key = next;
    }
  }

 private:
  struct OpenObject {
    std::string_view name;
    std::size_t indent;
  };

  // Says whether it came to the brace that closes the job.
  bool ReadMembers(std::string_view text, PbsAttributes& attributes) {
    if (std::string_view first = text; !Trim(TakeLine(first)).empty()) {
      PutMembersOnLines(text, lines_);
      text = lines_;
    }
    open_.clear();
    while (!text.empty()) {
      const std::string_view line = TakeLine(text);
      const std::size_t indent = line.find_first_not_of(" \t");
      std::string_view member = Trim(line);
      if (member.ends_with(',')) member.remove_suffix(1);
      if (member != "}") {
        ReadMember(member, indent, attributes);
      } else if (open_.empty()) {
        return true;
      } else if (indent == open_.back().indent) {  // A shell function in the environment has braces of its own.
        open_.pop_back();
      }
    }
    return false;
  }

  void ReadMember(std::string_view member, std::size_t indent, PbsAttributes& attributes) {
    if (!Consume(member, "\"")) return;
    std::string_view name = TakeUntil(member, '"');
    TakeUntil(member, ':');
    const std::string_view value = Trim(member);
    if (value == "{") return open_.push_back({name, indent});
    if (value == "null" || open_.size() > 1) return;
    if (!open_.empty()) {
      if (open_.front().name == "Variable_List") return;
      name = dotted_name_.assign(open_.front().name).append(".").append(name);
    }

    const bool is_string = value.size() >= 2 && value.front() == '"' && value.back() == '"';
    const std::optional<PbsAttribute> attribute =
        attributes.Add(name, is_string ? value.substr(1, value.size() - 2) : value);
    if (!attribute || !is_string || !Contains(value, "\\")) return;
    attributes.Rewrite(*attribute, [&](std::string& plain) { Unescape(value, plain); });
  }

  void Unescape(std::string_view quoted, std::string& plain) {
    if (std::string_view valid; strings_.parse(quoted.data(), quoted.size()).get(valid) == simdjson::SUCCESS) {
      plain = valid;
    } else {
      AppendWithoutBackslashes(quoted.substr(1, quoted.size() - 2), plain);
    }
  }

  PbsJobReader reader_;
  RecordSink& sink_;
  std::vector<OpenObject> open_;
  std::string lines_, dotted_name_;
  simdjson::dom::parser strings_;
};

bool RecogniseQstatJson(const InputHead& head) {
  const auto opens_object = [](std::string_view line) { return Trim(line).starts_with('{'); };
  const std::string_view json = FromOpeningLine(head.text, opens_object).value_or("");
  if (FirstJobKey(json)) return Contains(json, "\"pbs_version\"") || Contains(json, "\"Job_Owner\"");
  // Without jobs there is no "Jobs"; what pbsnodes and qstat -Q print has other objects in its place.
  return Contains(json, "\"pbs_version\"") && (Contains(json, "\"Jobs\"") || std::ranges::count(json, '{') == 1);
}

std::unique_ptr<Splitter> OpenQstatJson(const InputHead& head) {
  return SplitBetweenRecords(MeasureJsonJobs,
                             [zone = head.options.zone](std::string_view text, bool is_last, RecordSink& sink) {
                               QstatJsonParser(zone, sink).Parse(text, is_last);
                             });
}

}  // namespace

const Format kQstatJsonFormat{"qstat -F json", RecogniseQstatJson, OpenQstatJson};

}  // namespace effarchive
