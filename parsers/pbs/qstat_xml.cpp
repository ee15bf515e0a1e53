// Torque's `qstat -x`: `<Data><Job><Job_Id>`, then an element for each attribute. Jobs are parsed one at a time.

#include <fmt/format.h>

#include <pugixml.hpp>

#include "base/quantity.h"
#include "base/strings.h"
#include "parsers/pbs/formats.h"
#include "parsers/pbs/job_reader.h"
#include "parsers/text/splitters.h"
#include "parsers/text/xml.h"

namespace effarchive {
namespace {

constexpr std::string_view kJobTag = "<Job>", kJobEndTag = "</Job>";

// Torque does not always escape a job's environment, which is not wanted anyway.
void CopyWithoutEnvironment(std::string_view job, std::string& copy) {
  constexpr std::string_view kEndTag = "</Variable_List>";
  const std::size_t start = job.find("<Variable_List>");
  const std::size_t end = job.rfind(kEndTag);
  if (end == std::string_view::npos || start > end) {
    copy = job;
  } else {
    copy.assign(job.substr(0, start)).append(job.substr(end + kEndTag.size()));
  }
}

class QstatXmlParser {
 public:
  QstatXmlParser(const Zone& zone, RecordSink& sink) : reader_(Source::kQstat, StampReader(zone), sink), sink_(sink) {}

  void Parse(std::string_view text) {
    for (std::size_t start = text.find(kJobTag); start != std::string_view::npos;) {
      const std::size_t next = text.find(kJobTag, start + 1);
      const std::string_view job = text.substr(start, next - start);
      if (const std::size_t end = job.rfind(kJobEndTag); end != std::string_view::npos) {
        ReadJob(job.substr(0, end + kJobEndTag.size()));
      } else {
        sink_.Reject(job, "this <Job> has no </Job>; the file may be cut short");
      }
      start = next;
    }
  }

 private:
  void ReadJob(std::string_view text) {
    if (HasTooManyTags(text)) {
      return sink_.Reject(text,
                          fmt::format("this <Job> has over {} XML tags, which is the limit", FormatCount(kMaxXmlTags)));
    }
    CopyWithoutEnvironment(text, xml_);
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        xml_.data(), xml_.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
    if (!result) {
      return sink_.Reject(text, fmt::format("this <Job> is not valid XML: {}", Lowercase(result.description())));
    }

    const pugi::xml_node job = document_.first_child();
    // The oldest versions put the id straight after <Job>.
    const pugi::xml_node id = job.child("Job_Id") ? job.child("Job_Id") : job;
    PbsAttributes& attributes = reader_.Begin(id.child_value(), text);
    for (const pugi::xml_node element : job.children()) {
      attributes.Add(element.name(), element.child_value());
      for (const pugi::xml_node part : element.children()) {
        if (part.type() != pugi::node_element) continue;
        attributes.Add(dotted_name_.assign(element.name()).append(".").append(part.name()), part.child_value());
      }
    }
    reader_.AcceptListed();
  }

  PbsJobReader reader_;
  RecordSink& sink_;
  std::string xml_, dotted_name_;
  pugi::xml_document document_;
};

bool OpensQstatXml(const InputHead& head) {
  const std::string_view content = Trim(WithinXmlRoot(head.text, "<Data>").value_or(""));
  return content.starts_with(kJobTag) || content.starts_with("</Data>");
}

std::size_t MeasureXmlJobs(std::string_view text) {
  const std::size_t last = text.rfind(kJobTag);
  return last == std::string_view::npos ? 0 : last;
}

std::unique_ptr<Splitter> OpenQstatXml(const InputHead& head) {
  return SplitBetweenRecords(XmlUpTo("</Data>"), MeasureXmlJobs,
                             [zone = head.options.zone](std::string_view text, bool, RecordSink& sink) {
                               QstatXmlParser(zone, sink).Parse(text);
                             });
}

}  // namespace

const Format kQstatXmlFormat{"qstat -x", {"<data>"}, OpensQstatXml, OpenQstatXml};

}  // namespace effarchive
