// rrdtool's XML: `dump`, which holds every archive of a database, and `xport`. pugixml fetches no DOCTYPE.

#include <fmt/format.h>

#include <pugixml.hpp>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"
#include "parsers/ganglia/formats.h"
#include "parsers/ganglia/samples.h"
#include "parsers/text/xml.h"

namespace effarchive {
namespace {

class RrdDocument {
 public:
  RrdDocument(std::string_view text, RecordSink& sink) : text_(text), sink_(sink) {
    if (HasTooManyTags(text)) {
      throw Error(fmt::format("it has over {} XML tags, which is the limit", FormatCount(kMaxXmlTags)),
                  "export a shorter time");
    }
    constexpr unsigned kOptions = pugi::parse_escapes | pugi::parse_trim_pcdata | pugi::parse_embed_pcdata;
    const pugi::xml_parse_result result =
        document_.load_buffer(text.data(), text.size(), kOptions, pugi::encoding_utf8);
    if (result) return;
    sink.Reject(From(result.offset),
                fmt::format("the XML is cut short or damaged: {}", Lowercase(result.description())));
    document_.reset();
  }

  // None if the text is not XML.
  pugi::xml_object_range<pugi::xml_named_node_iterator> Roots(const char* name) const {
    return document_.children(name);
  }

  // The positive number in a child of `parent`; unknown, and rejected, if there is none.
  Number Require(pugi::xml_node parent, const char* name) const {
    const Number value = ParseInteger(parent.child_value(name)).IfPositive();
    if (!value) sink_.Reject(From(parent.offset_debug()), fmt::format("<{}> should hold a positive number", name));
    return value;
  }

  // A row's own <t> wins over the stamp that its place gives it.
  void AddRow(pugi::xml_node row, Number stamp, SampleTable& table) {
    cells_.clear();
    for (const pugi::xml_node cell : row.children()) {
      if (std::string_view(cell.name()) == "t") {
        stamp = ParseInteger(cell.child_value());
      } else {
        cells_.emplace_back(cell.child_value());
      }
    }
    table.AddRow(stamp, cells_, From(row.offset_debug()), sink_);
  }

 private:
  std::string_view From(std::ptrdiff_t offset) const {
    return text_.substr(std::min(static_cast<std::size_t>(offset), text_.size() - 1));
  }

  std::string_view text_;
  RecordSink& sink_;
  pugi::xml_document document_;
  std::vector<std::string_view> cells_;
};

// A dump has its stamps only in comments. The last row ends at the last update, rounded down to the archive's step.
void ReadRrdDump(std::string_view text, const SeriesNamer& namer, const ParseOptions& /*options*/, RecordSink& sink) {
  RrdDocument document(text, sink);
  for (const pugi::xml_node rrd : document.Roots("rrd")) {
    const Number base_step_s = document.Require(rrd, "step");
    const Number last_update = document.Require(rrd, "lastupdate");
    std::vector<std::string> labels;
    for (const pugi::xml_node source : rrd.children("ds")) {
      labels.emplace_back(source.child_value("name"));
      CheckSeriesCount(labels.size());
    }
    const std::vector<std::optional<SeriesName>> names = namer.Name(labels, sink);

    for (const pugi::xml_node archive : rrd.children("rra")) {
      if (std::string_view(archive.child_value("cf")) != "AVERAGE") continue;
      const Number step_s = base_step_s * document.Require(archive, "pdp_per_row");
      if (!step_s || !last_update) continue;
      const auto rows = archive.child("database").children("row");
      Number stamp = (last_update / step_s - std::distance(rows.begin(), rows.end())) * step_s;
      SampleTable table(labels.size(), step_s);
      for (const pugi::xml_node row : rows) {
        stamp = stamp + step_s;
        if (stamp > 0) document.AddRow(row, stamp, table);  // An archive can reach back before 1970.
      }
      table.Deliver(names, sink);
    }
  }
}

void ReadXportXml(std::string_view text, const SeriesNamer& namer, const ParseOptions& /*options*/, RecordSink& sink) {
  RrdDocument document(text, sink);
  for (const pugi::xml_node xport : document.Roots("xport")) {
    const pugi::xml_node meta = xport.child("meta") ? xport.child("meta") : xport;
    const Number step_s = document.Require(meta, "step");
    Number stamp = document.Require(meta, "start");
    if (!step_s || !stamp) continue;
    std::vector<std::string> labels;
    for (const pugi::xml_node entry : meta.child("legend").children("entry")) {
      labels.emplace_back(entry.child_value());
      CheckSeriesCount(labels.size());
    }

    SampleTable table(labels.size(), step_s);
    const auto rows = xport.child("data").children("row");
    const Number count = ParseInteger(meta.child_value("rows")).Or(std::distance(rows.begin(), rows.end()));
    stamp = FirstXportStamp(stamp, ParseInteger(meta.child_value("end")), step_s, count);
    for (const pugi::xml_node row : rows) {
      document.AddRow(row, stamp, table);
      stamp = stamp + step_s;
    }
    table.Deliver(namer.Name(labels, sink), sink);
  }
}

}  // namespace

const Format kRrdDumpFormat{"rrdtool dump",
                            {"<rrd>"},
                            [](const InputHead& head) { return WithinXmlRoot(head.text, "<rrd>").has_value(); },
                            [](const InputHead& head) { return OpenExport(head, XmlUpTo("</rrd>"), ReadRrdDump); },
                            kMaxDocumentSize};

const Format kXportXmlFormat{"rrdtool xport",
                             {"<xport>"},
                             [](const InputHead& head) { return WithinXmlRoot(head.text, "<xport>").has_value(); },
                             [](const InputHead& head) { return OpenExport(head, XmlUpTo("</xport>"), ReadXportXml); },
                             kMaxDocumentSize};

}  // namespace effarchive
