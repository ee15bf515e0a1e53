#include "ingest/input_reader.h"

#include <fmt/format.h>

#include <cstring>

#include "base/quantity.h"
#include "base/strings.h"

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

void InputReader::Start(const ParseOptions& options, TextBuffer& buffer) {
  buffer.Assign("");
  has_more_ = buffer.FillTo(InputHead::kSize, file_);
  if (std::string_view text = buffer.text(); Consume(text, "\xEF\xBB\xBF")) buffer.Assign(text);
  if (has_more_) tail_ = file_.ReadTail(InputHead::kSize);
  tail_.reserve(tail_.empty() ? 0 : tail_.size() + kPiecePadding);
  head_hash_ = Hash(buffer.text());
  divider_.emplace(path_, buffer.text(), tail_, file_.size(), options);
}

InputReader::Cut InputReader::Next(TextBuffer& buffer) {
  if (left_over_) buffer.Assign(*left_over_);
  std::size_t numbered_size = SIZE_MAX;
  if (divider_->reads_only_ends()) {
    numbered_size = buffer.text().size();
    buffer.Append("\n");
    buffer.Append(tail_);
    has_more_ = false;
  }

  const std::int64_t first_line = divider_->lines() + 1;
  Piece piece;
  for (std::size_t wanted = buffer.text().size() + chunk_size_;;) {
    if (has_more_) has_more_ = buffer.FillTo(wanted, file_);
    piece = divider_->Cut(buffer.text(), !has_more_);
    if (piece.size > 0 || !has_more_) break;
    const std::size_t limit = divider_->max_record_size();
    if (wanted > limit) {
      throw Error(fmt::format("no record ends within {} of line {}, which is the limit for one", FormatBytes(limit),
                              first_line));
    }
    wanted = std::min(2 * wanted, limit + 2 * InputHead::kSize);
  }
  const std::string_view text = buffer.text().substr(0, piece.size);
  left_over_ = buffer.text().substr(piece.size);
  is_done_ = !has_more_ && (left_over_->empty() || piece.size == 0);
  bytes_ += std::ssize(text);
  return {text, first_line, numbered_size, std::move(piece)};
}

std::uint64_t InputReader::Fingerprint() const {
  // Logs are told apart by their names, and many are alike in content.
  const bool is_log = ReadLogName(path_).is_log;
  return Hash(fmt::format("{} {} {} {}", head_hash_, bytes_, divider_->lines(), is_log ? path_ : ""));
}

}  // namespace effarchive
