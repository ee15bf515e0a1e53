// The tree of accounts, from `sacctmgr show assoc -P`.
#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/strings.h"
#include "parsers/site/formats.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

struct AssociationHeader {
  explicit AssociationHeader(std::string_view line) : names(1) {
    for (const char byte : Lowercase(line.substr(0, 2048))) {
      if (byte == '|') names.emplace_back();
      if (IsLetter(byte)) names.back() += byte;
    }
  }
  std::size_t Find(std::string_view any_of) const {
    return std::ranges::find_first_of(names, SplitList(any_of)) - names.begin();
  }
  bool Has(std::string_view any_of) const { return Find(any_of) < names.size(); }

  std::vector<std::string> names;
};

bool IsAssociationHeader(std::string_view line) {
  if (!Contains(line, "|")) return false;
  const AssociationHeader header(line);
  return header.Has("account") && !header.Has("jobid,jobidraw,rawshares") &&
         (header.Has("parname,parentname") || (header.Has("user") && header.Has("share,grptres,grptresmins")));
}

// With `tree`, an account is indented by one blank more than its parent.
void ReadAssociations(std::string_view text, RecordSink& sink) {
  const AssociationHeader header(TakeLine(text));
  const std::size_t cluster = header.Find("cluster"), account = header.Find("account"), user = header.Find("user"),
                    parent = header.Find("parname,parentname");
  std::map<std::size_t, std::string_view> above;  // By their indents.
  bool has_parents = false;
  Cells cells;
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    SplitCells(line, "|", cells);
    const auto cell = [&](std::size_t column) { return column < cells.size() ? Trim(cells[column]) : ""; };
    if (Trim(line).empty() || !cell(user).empty() || IsAssociationHeader(line)) continue;
    if (cells.size() != header.names.size() || cell(account).empty()) {
      sink.Reject(line, "an association should have an account, and a cell for each heading");
      continue;
    }
    const std::size_t indent = cells[account].find_first_not_of(' ');
    above.erase(above.lower_bound(indent), above.end());
    const std::string_view owner = !cell(parent).empty() || above.empty() ? cell(parent) : above.rbegin()->second;
    above[indent] = cell(account);
    has_parents |= !owner.empty();
    if (!owner.empty())
      sink.AcceptAccount({std::string(cell(cluster)), std::string(cell(account)), std::string(owner)});
  }
  if (!has_parents)
    throw Error("these associations do not show any account's parent", "export them with: sacctmgr show assoc tree -P");
}

std::unique_ptr<Splitter> OpenAssociations(const InputHead& head) {
  const auto bars = std::ranges::count(FirstLine(head.text), '|');
  // A dump that follows may have as many columns.
  const auto is_row = [bars](std::string_view line) {
    return std::ranges::count(line, '|') == bars && !AssociationHeader(line).Has("jobid,jobidraw");
  };
  return KeepWhole(LinesThat(is_row), ReadAssociations);
}

}  // namespace

const Format kAssociationsFormat{"sacctmgr associations",
                                 {"account|", "|account"},
                                 OpensWith<IsAssociationHeader>,
                                 OpenAssociations,
                                 kMaxDocumentSize};

}  // namespace effarchive
