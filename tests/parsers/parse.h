// Runs a format over a text the way an ingest does, and keeps what comes out.
#pragma once

#include <algorithm>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "base/error.h"
#include "parsers/divider.h"

namespace effarchive::testing {

class Parsed final : public RecordSink {
 public:
  struct Rejection {
    std::size_t line;
    std::string cause;
    friend void PrintTo(const Rejection& one, std::ostream* out) { *out << one.line << ": " << one.cause; }
    friend bool operator==(const Rejection&, const Rejection&) = default;
  };

  struct How {
    std::string path = "input.txt";
    ParseOptions options;
    std::size_t chunk_size = 1 << 20;
  };

  explicit Parsed(std::string_view text) : Parsed(text, How{}) {}
  Parsed(std::string_view text, const How& how) : input_(std::string(text) + std::string(kPiecePadding, '7')) {
    std::string_view rest(input_.data(), text.size());
    Divider divider(how.path, rest.substr(0, InputHead::kSize), {}, 0, how.options);
    std::size_t window = how.chunk_size;
    do {
      const Piece piece = divider.Cut(rest.substr(0, window), window >= rest.size());
      if (piece.size > 0 || rest.empty()) piece.parse(rest.substr(0, piece.size), *this);
      rest.remove_prefix(piece.size);
      window = piece.size > 0 ? how.chunk_size : 2 * window;
    } while (!rest.empty());
    format = divider.formats();
  }

  TextPool& texts() override { return texts_; }
  void Accept(const Record& record) override { records.push_back(record); }
  void Accept(Series one) override { series.push_back(std::move(one)); }
  void AcceptNode(const ListedNode& node) override { nodes.push_back(node); }
  void Reject(std::string_view where, std::string cause) override {
    const auto line = static_cast<std::size_t>(std::count(input_.c_str(), where.data(), '\n')) + 1;
    rejections.push_back({line, std::move(cause)});
  }
  void Warn(std::string message) override { warnings.push_back(std::move(message)); }

  std::string format;
  std::vector<Record> records;
  std::vector<Series> series;
  std::vector<ListedNode> nodes;
  std::vector<Rejection> rejections;
  std::vector<std::string> warnings;

 private:
  std::string input_;
  TextPool texts_;
};

}  // namespace effarchive::testing
