#include "archive/spill.h"

#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <system_error>

#include "archive/codec/bytes.h"
#include "archive/codec/schema.h"
#include "system/interruption.h"

namespace effarchive {
namespace {

// A few records at a time do not repay the cost of columns, so these go row by row: a bit for each column that has
// a value, and then those values.
void WriteSpilled(const Record& record, ByteWriter& out, ByteWriter& values) {
  std::uint64_t present = 0, bit = 1;
  values.Clear();
  for (const StoredColumn& column : RecordSchema(RecordKind::kAllocation)) {
    const char* member = reinterpret_cast<const char*>(&record) + column.offset;
    const std::size_t before = values.bytes().size();
    if (column.type == StoredColumn::Type::kEnumeration) {
      values.Raw({member, 1});
    } else if (column.type == StoredColumn::Type::kNumber) {
      if (const Number number = *reinterpret_cast<const Number*>(member)) values.Field(*number);
    } else if (const Text text = *reinterpret_cast<const Text*>(member)) {
      values.String(text.view());
    }
    if (values.bytes().size() > before) present |= bit;
    bit <<= 1;
  }
  out.Varint(present);
  out.Raw(values.bytes());
}

void ReadSpilled(ByteReader& in, RecordBatch& batch) {
  Record& record = batch.records.emplace_back();
  for (std::uint64_t present = in.Varint(); present != 0; present &= present - 1) {
    const StoredColumn& column = RecordSchema(RecordKind::kAllocation)[std::countr_zero(present)];
    char* member = reinterpret_cast<char*>(&record) + column.offset;
    if (column.type == StoredColumn::Type::kEnumeration) {
      *member = in.Raw(1).front();
    } else if (column.type == StoredColumn::Type::kNumber) {
      *reinterpret_cast<Number*>(member) = static_cast<std::int64_t>(in.Varint());
    } else {
      *reinterpret_cast<Text*>(member) = batch.texts.Intern(in.String());
    }
  }
}
static_assert(sizeof(Record) / 8 + 4 <= 64, "a record's columns must fit the bits of one word");

Error SpillFailure(const std::filesystem::path& folder, int cause) {
  return Error(
      fmt::format("cannot use a temporary file in {}: {}", folder.string(), std::generic_category().message(cause)));
}

}  // namespace

SpillFile::~SpillFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

SpillFile::Extent SpillFile::Write(const NumberedRecords& records) {
  std::call_once(is_open_, [&] {
    const Uninterrupted step;
    std::string name = folder_ / ".effarchive-XXXXXX";
    descriptor_ = mkstemp(name.data());
    if (descriptor_ < 0) throw SpillFailure(folder_, errno);
    unlink(name.c_str());
  });
  ByteWriter out, values;
  for (const NumberedRecord& numbered : records) WriteSpilled(*numbered.record, out, values);
  const std::int64_t size = std::ssize(out.bytes());
  const Extent extent{size_.fetch_add(size), size};
  const ssize_t written = pwrite(descriptor_, out.bytes().data(), size, extent.offset);
  if (written != size) throw SpillFailure(folder_, written < 0 ? errno : ENOSPC);
  return extent;
}

void SpillFile::Read(Extent extent, RecordBatch& batch) const {
  std::string bytes(extent.size, '\0');
  const ssize_t size = pread(descriptor_, bytes.data(), bytes.size(), extent.offset);
  if (size != extent.size) throw SpillFailure(folder_, size < 0 ? errno : EIO);
  for (ByteReader in(bytes); !in.empty();) ReadSpilled(in, batch);
}

}  // namespace effarchive
