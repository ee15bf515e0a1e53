#include "reports/xlsx/wholeness.h"

#include <boost/iostreams/filter/zlib.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <boost/iostreams/restrict.hpp>
#include <cstdint>
#include <fstream>
#include <string>

#include "base/strings.h"

namespace effarchive {
namespace {

// Follows the nesting of XML in which every < and > of a text or attribute is escaped.
class XmlNesting {
 public:
  void Add(std::string_view xml) {
    for (const char byte : xml) {
      if (previous_ == '<') depth_ += byte == '/' ? -1 : byte == '?' ? 0 : 1;
      if (byte == '<' || byte == '>') {
        is_broken_ |= is_in_tag_ == (byte == '<');
        is_in_tag_ = byte == '<';
        depth_ -= byte == '>' && previous_ == '/';
        has_element_ |= depth_ > 0;
      }
      previous_ = byte;
    }
  }

  bool IsWhole() const { return has_element_ && depth_ == 0 && !is_in_tag_ && !is_broken_; }

 private:
  std::int64_t depth_ = 0;
  char previous_ = 0;
  bool is_in_tag_ = false, has_element_ = false, is_broken_ = false;
};

std::string TakeBytes(std::istream& file, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

bool IsWholePart(std::istream& file, std::uint32_t packed_size) {
  namespace io = boost::iostreams;
  io::filtering_istream xml(io::zlib_decompressor(-io::zlib::default_window_bits) | io::restrict(file, 0, packed_size));
  XmlNesting nesting;
  while (xml) nesting.Add(TakeBytes(xml, 64 * kKiB));
  return !xml.bad() && nesting.IsWhole();
}

}  // namespace

bool IsWholeWorkbook(const std::filesystem::path& file) {
  // The local header and the end record of PKWARE's APPNOTE.TXT, 4.3.7 and 4.3.16.
  constexpr std::size_t kHeaderSize = 30, kPackedSizeAt = 18, kNameSizeAt = 26, kExtraSizeAt = 28;
  constexpr int kEndRecordSize = 22, kPartCountAt = 10;
  std::ifstream zip(file, std::ios::binary);
  int parts = 0;
  for (std::string header; (header = TakeBytes(zip, kHeaderSize)).starts_with("PK\3\4"); ++parts) {
    header.resize(kHeaderSize);
    zip.ignore(LoadWord<std::uint16_t>(&header[kNameSizeAt]) + LoadWord<std::uint16_t>(&header[kExtraSizeAt]));
    if (!IsWholePart(zip, LoadWord<std::uint32_t>(&header[kPackedSizeAt]))) return false;
  }
  const std::string end = TakeBytes(zip.seekg(-kEndRecordSize, std::ios::end), kEndRecordSize);
  return end.starts_with("PK\5\6") && LoadWord<std::uint16_t>(&end[kPartCountAt]) == parts;
}

}  // namespace effarchive
