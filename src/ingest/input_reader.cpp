#include "ingest/input_reader.h"

#include <fmt/format.h>

#include <cstring>

#include "model/quantity.h"
#include "model/strings.h"
#include "parsers/registry.h"
#include "parsers/text/scan.h"

namespace effarchive {

void TextBuffer::MakeRoom(std::size_t size) {
  if (bytes_.size() < size + kPiecePadding) bytes_.resize(size + kPiecePadding);
}

void TextBuffer::Assign(std::string_view text) {
  size_ = 0;
  Append(text);
}

void TextBuffer::Append(std::string_view text) {
  MakeRoom(size_ + text.size());  // A part of the buffer's own text fits already, so it does not move.
  if (!text.empty()) std::memmove(bytes_.data() + size_, text.data(), text.size());
  size_ += text.size();
}

bool TextBuffer::FillTo(std::size_t size, InputFile& file) {
  if (size_ >= size) return true;
  MakeRoom(size);
  size_ += file.Read(std::span(bytes_).subspan(size_, size - size_));
  return size_ == size;
}

void InputReader::Recognise(const ParseOptions& options, TextBuffer& buffer) {
  buffer.Assign("");
  has_more_ = buffer.FillTo(InputHead::kSize, file_);
  if (std::string_view text = buffer.text(); Consume(text, "\xEF\xBB\xBF")) buffer.Assign(text);
  if (has_more_) tail_ = file_.ReadTail(InputHead::kSize);
  tail_.reserve(tail_.empty() ? 0 : tail_.size() + kPiecePadding);
  head_hash_ = Hash(buffer.text());

  const InputHead head{path_, buffer.text(), options, tail_};
  format_ = RecogniseFormat(head);
  if (!format_) throw ExplainUnrecognised(head);
  splitter_ = format_->open(head);
}

InputReader::Cut InputReader::Next(TextBuffer& buffer) {
  if (left_over_) buffer.Assign(*left_over_);
  std::size_t numbered_size = SIZE_MAX;
  if (format_->extent == Format::Extent::kEnds && has_more_) {
    has_more_ = buffer.FillTo(2 * Format::kLogEndSize, file_);
    if (has_more_) numbered_size = Format::kLogEndSize;
    if (has_more_) KeepOnlyEnds(buffer);
  }

  const std::size_t limit = format_->max_piece_size;
  Piece piece;
  for (std::size_t wanted = buffer.text().size() + chunk_size_;; wanted = std::min(2 * wanted, limit)) {
    if (has_more_) has_more_ = buffer.FillTo(wanted, file_);
    piece = splitter_->Cut(buffer.text(), !has_more_);
    if (piece.size > 0 || !has_more_) break;
    if (wanted >= limit) {
      throw Error(fmt::format("no record ends within {} of line {}, which is the limit for one", FormatBytes(limit),
                              lines_ + 1));
    }
  }
  const std::string_view text = buffer.text().substr(0, piece.size);
  left_over_ = buffer.text().substr(piece.size);
  is_done_ = !has_more_ && (left_over_->empty() || piece.size == 0);
  const std::int64_t first_line = lines_ + 1;
  lines_ += static_cast<std::int64_t>(CountLineFeeds(text));
  bytes_ += std::ssize(text);
  return {text, first_line, numbered_size, std::move(piece)};
}

void InputReader::KeepOnlyEnds(TextBuffer& buffer) {
  static_assert(Format::kLogEndSize == InputHead::kSize);
  if (tail_.empty()) {
    // A pipe or a compressed file has to be read through.
    tail_ = buffer.text().substr(Format::kLogEndSize);
    std::string next(Format::kLogEndSize, '\0');
    while (const std::size_t size = file_.Read(next)) tail_.erase(0, size).append(next, 0, size);
  }
  buffer.Assign(buffer.text().substr(0, Format::kLogEndSize));
  buffer.Append("\n");
  buffer.Append(tail_);
  has_more_ = false;
}

std::uint64_t InputReader::Fingerprint() const {
  // Logs are told apart by their names, and many are alike in content.
  const bool is_log = format_->extent == Format::Extent::kEnds;
  return Hash(fmt::format("{} {} {} {}", head_hash_, bytes_, lines_, is_log ? path_ : ""));
}

}  // namespace effarchive
