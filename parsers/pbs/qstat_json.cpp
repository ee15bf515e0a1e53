// `qstat -f -F json`. Until late 2023 Pro wrote numbers, escapes, quotes and nesting that JSON forbids, so a JSON
// library would lose whole dumps. A job is read by its punctuation, however it is spaced. Where that is broken, the
// text is as Pro wrote it, with each member on a line of its own, and is read by lines.

#include <simdjson.h>

#include "base/strings.h"
#include "parsers/pbs/formats.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/pbs/values.h"
#include "parsers/text/lines.h"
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

// With its quotes. One that is not closed takes the whole text.
std::size_t JsonStringSize(std::string_view text) {
  for (std::size_t quote = text.find('"', 1); quote != std::string_view::npos; quote = text.find('"', quote + 1)) {
    std::size_t backslashes = 0;
    while (text[quote - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return quote + 1;
  }
  return text.size();
}

constexpr bool IsJsonPunctuation(char c) {
  return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']';
}

// Removes a string with its quotes, a mark of punctuation or a bare value. Empty at the end of the text.
std::string_view TakeJsonToken(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  if (text.empty()) return text;
  std::size_t size = 1;
  if (text.front() == '"') {
    size = JsonStringSize(text);
  } else if (!IsJsonPunctuation(text.front())) {
    size = std::ranges::find_if(text, [](char c) { return IsBlank(c) || IsJsonPunctuation(c); }) - text.begin();
  }
  const std::string_view token(text.data(), size);
  text.remove_prefix(size);
  return token;
}

// Removes the rest of a list or an object.
void SkipNested(std::string_view& text) {
  for (int depth = 1; depth > 0 && !text.empty();) {
    const std::string_view token = TakeJsonToken(text);
    depth += (token == "{" || token == "[") - (token == "}" || token == "]");
  }
}

class QstatJsonParser {
 public:
  QstatJsonParser(const Zone& zone, RecordSink& sink) : reader_(Source::kQstat, StampReader(zone), sink), sink_(sink) {}

  void Parse(std::string_view text, bool is_last) {
    for (std::optional<JsonJobKey> key = FirstJobKey(text); key;) {
      const std::optional<JsonJobKey> next = FirstJobKey(text, key->brace + 1);
      const std::string_view members = text.substr(0, next ? next->start : text.size()).substr(key->brace + 1);
      std::string_view rest = members;
      Ending ending = TakeObject(rest, std::nullopt, reader_.Begin(key->id, key->id));
      if (ending == Ending::kBroken) ending = ReadLines(members, reader_.Begin(key->id, key->id));
      if (ending == Ending::kClosed || next || !is_last) {
        reader_.AcceptListed();
      } else {
        sink_.Reject(key->id, "the file ends in the middle of this job");
      }
      key = next;
    }
  }

 private:
  enum class Ending { kClosed, kOpen, kBroken };
  struct OpenObject {
    std::string_view name;
    std::size_t indent;
  };

  // Removes what follows an opening brace: the job's, or that of its member `parent`.
  Ending TakeObject(std::string_view& text, std::optional<std::string_view> parent, PbsAttributes& attributes) {
    for (std::string_view token = TakeJsonToken(text); token != "}";) {
      const bool is_member = token.size() >= 2 && token.starts_with('"') && TakeJsonToken(text) == ":";
      const std::string_view value = TakeJsonToken(text);
      if (text.empty()) return Ending::kOpen;
      if (!is_member || Contains(value, "\n")) return Ending::kBroken;
      const Ending ending = TakeValue(text, parent, token.substr(1, token.size() - 2), value, attributes);
      if (ending != Ending::kClosed) return ending;

      token = TakeJsonToken(text);
      if (token.empty()) return Ending::kOpen;
      if (token != "," && token != "}") return Ending::kBroken;
      if (token == ",") token = TakeJsonToken(text);
    }
    return Ending::kClosed;
  }

  // `first` is the value's first token, which has been removed already.
  Ending TakeValue(std::string_view& text, std::optional<std::string_view> parent, std::string_view name,
                   std::string_view first, PbsAttributes& attributes) {
    if (first == "{" && !parent) return TakeObject(text, name, attributes);
    if (first == "{" || first == "[") {
      SkipNested(text);
    } else {
      AddMember(parent, name, first, attributes);
    }
    return Ending::kClosed;
  }

  Ending ReadLines(std::string_view text, PbsAttributes& attributes) {
    open_.clear();
    while (!text.empty()) {
      const std::string_view line = TakeLine(text);
      const std::size_t indent = line.find_first_not_of(" \t");
      std::string_view member = Trim(line);
      if (member.ends_with(',')) member.remove_suffix(1);
      if (member != "}") {
        ReadLine(member, indent, attributes);
      } else if (open_.empty()) {
        return Ending::kClosed;
      } else if (indent == open_.back().indent) {  // A shell function in the environment has braces of its own.
        open_.pop_back();
      }
    }
    return Ending::kOpen;
  }

  void ReadLine(std::string_view member, std::size_t indent, PbsAttributes& attributes) {
    if (!Consume(member, "\"")) return;
    const std::string_view name = TakeUntil(member, '"');
    TakeUntil(member, ':');
    const std::string_view value = Trim(member);
    if (value == "{") return open_.push_back({name, indent});
    if (open_.size() > 1) return;
    AddMember(open_.empty() ? std::nullopt : std::optional(open_.front().name), name, value, attributes);
  }

  void AddMember(std::optional<std::string_view> parent, std::string_view name, std::string_view value,
                 PbsAttributes& attributes) {
    if (value == "null" || parent == "Variable_List") return;
    if (parent) name = dotted_name_.assign(*parent).append(".").append(name);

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
  std::string dotted_name_;
  simdjson::dom::parser strings_;
};

bool OpensQstatJson(const InputHead& head) {
  const std::string_view json = JsonValueAt(head.text);
  if (FirstJobKey(json)) return Contains(json, "\"pbs_version\"") || Contains(json, "\"Job_Owner\"");
  // Without jobs there is no "Jobs"; what pbsnodes and qstat -Q print has other objects in its place.
  return Contains(json, "\"pbs_version\"") && (Contains(json, "\"Jobs\"") || std::ranges::count(json, '{') == 1);
}

// A shell function in a job's environment can make it seem that the document has ended.
bool ResumesQstatJson(std::string_view line) {
  line = Trim(line);
  return line.starts_with('"') && Contains(line, "\":");
}

std::unique_ptr<Splitter> OpenQstatJson(const InputHead& head) {
  return SplitBetweenRecords(JsonValue(ResumesQstatJson), MeasureJsonJobs,
                             [zone = head.options.zone](std::string_view text, bool is_last, RecordSink& sink) {
                               QstatJsonParser(zone, sink).Parse(text, is_last);
                             });
}

}  // namespace

const Format kQstatJsonFormat{"qstat -F json", {"pbs_version", "job_owner"}, OpensQstatJson, OpenQstatJson,
                              kMaxPieceSize,   /*may_open_above_mark=*/true};

}  // namespace effarchive
