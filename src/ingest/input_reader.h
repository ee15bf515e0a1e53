#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parsers/divider.h"
#include "system/input_file.h"

namespace effarchive {

// Text that a thread reads into and parses from, kept from one piece to the next.
class TextBuffer {
 public:
  std::string_view text() const { return {bytes_.data(), size_}; }
  void Assign(std::string_view text);
  void Append(std::string_view text);
  // Reads until there are `size` bytes. False if the input ended first.
  bool FillTo(std::size_t size, InputFile& file);

 private:
  void MakeRoom(std::size_t size);

  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

// One input on its way from bytes to pieces. For one thread at a time.
class InputReader {
 public:
  struct Cut {
    std::string_view text;  // In the buffer that was given.
    std::int64_t first_line;
    std::size_t numbered_size;  // Past this, a part of the input was left out, so line numbers are not known.
    Piece piece;
  };

  InputReader(const std::string& path, std::size_t chunk_size) : path_(path), file_(path), chunk_size_(chunk_size) {}

  // Reads the head. This and Next throw NothingFound for an input that holds nothing to read.
  void Start(const ParseOptions& options, TextBuffer& buffer);
  // The first call takes the buffer as Start left it.
  Cut Next(TextBuffer& buffer);

  bool is_done() const { return is_done_; }
  const InputFile& file() const { return file_; }
  std::string formats() const { return divider_->formats(); }
  // Of all that was read.
  std::uint64_t Fingerprint() const;

 private:
  const std::string& path_;
  InputFile file_;
  std::size_t chunk_size_;
  std::optional<Divider> divider_;
  std::optional<std::string> left_over_;  // What the last piece did not take; nothing before the first.
  std::string tail_;
  bool has_more_ = true, is_done_ = false;
  std::int64_t bytes_ = 0;
  std::uint64_t head_hash_ = 0;
};

}  // namespace effarchive
