#include "archive/rows.h"

#include <algorithm>
#include <utility>

#include "model/strings.h"

namespace effarchive {
namespace {

using ConstRows = std::span<const void* const>;

template <class Member>
const Member& MemberAt(const void* row, std::size_t offset) {
  return *reinterpret_cast<const Member*>(static_cast<const char*>(row) + offset);
}

template <class Member>
Member& MemberAt(void* row, std::size_t offset) {
  return *reinterpret_cast<Member*>(static_cast<char*>(row) + offset);
}

// All bits or none. Whether a value is known is too irregular to branch on.
std::uint64_t MaskIfKnown(Number number) { return 0 - std::uint64_t{bool{number}}; }

// Calls `use` with a function from a row's position to its guess, so that each rule gets a loop of its own.
// The arithmetic wraps, which the difference that is stored undoes.
[[gnu::always_inline]] inline void WithGuess(const Guess& guess, ConstRows rows, ConstRows anchors,
                                             const std::uint64_t& previous, auto use) {
  const auto operand = [&](Guess::Operand place) {
    return [from = place.is_of_anchor ? anchors.data() : rows.data(), offset = place.offset](std::size_t i) {
      const Number number = MemberAt<Number>(from[i], offset);
      return static_cast<std::uint64_t>(*number) & MaskIfKnown(number);
    };
  };
  const auto a = operand(guess.a);
  const auto b = operand(guess.b);
  switch (guess.rule) {
    case Guess::Rule::kNone:
      return use([](std::size_t) { return std::uint64_t{0}; });
    case Guess::Rule::kPreviousRow:
      return use([&](std::size_t) { return previous; });
    case Guess::Rule::kCopy:
      return use(a);
    case Guess::Rule::kWholeSeconds:
      return use([=](std::size_t i) { return a(i) / 1000 * 1000; });
    case Guess::Rule::kSum:
      return use([=](std::size_t i) { return a(i) + b(i); });
    case Guess::Rule::kDifference:
      return use([=](std::size_t i) { return a(i) - b(i); });
    case Guess::Rule::kProduct:
      return use([=](std::size_t i) { return a(i) * b(i); });
  }
}

// A text's code is 0 where it equals its guess, 1 where it is empty though its guess is not, and else its place in
// the column's dictionary plus 2.
constexpr std::uint64_t kFirstDictionaryCode = 2;

Text GuessText(const Guess& guess, ConstRows rows, ConstRows anchors, std::size_t i) {
  if (guess.rule == Guess::Rule::kNone) return {};
  return MemberAt<Text>(guess.a.is_of_anchor ? anchors[i] : rows[i], guess.a.offset);
}

class Dictionary {
 public:
  std::uint64_t CodeOf(Text text) {
    if (!text) return 1;
    Slot& slot =
        Find(text.hash(), [&](Text other) { return other.IsSameCopy(text) || SameBytes(other.view(), text.view()); });
    if (!slot.text) return Add(text, slot);
    slot.text = text;  // The next rows' are likely from this pool too, and then the address tells.
    return slot.code;
  }

  const std::string& strings() const { return strings_.bytes(); }

  void Clear() {
    if (count_ > 0) std::ranges::fill(slots_, Slot());
    count_ = 0;
    strings_.Clear();
  }

 private:
  struct Slot {
    Text text;
    std::uint32_t hash = 0, code = 0;
  };

  Slot& Find(std::uint32_t hash, auto is_wanted) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t i = hash & mask;
    while (slots_[i].text && !(slots_[i].hash == hash && is_wanted(slots_[i].text))) i = (i + 1) & mask;
    return slots_[i];
  }

  std::uint64_t Add(Text text, Slot& empty) {
    const std::uint32_t code = kFirstDictionaryCode + count_++;
    empty = {text, static_cast<std::uint32_t>(text.hash()), code};
    strings_.String(text.view());
    if (3 * count_ < slots_.size()) return code;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (slot.text) Find(slot.hash, [](Text) { return false; }) = slot;
    }
    return code;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t count_ = 0;
  ByteWriter strings_;
};

class ColumnEncoder {
 public:
  void Start(const StoredColumn& stored) {
    stored_ = &stored;
    tiles_.Clear();
    dictionary_.Clear();
    previous_ = 0;
    has_values_ = false;
  }

  // `any_row` has each bit that is set in any of the rows.
  void Add(ConstRows rows, ConstRows anchors, const void* any_row) {
    const bool is_number = stored_->type == StoredColumn::Type::kNumber;
    const bool is_blank = stored_->type == StoredColumn::Type::kEnumeration
                              ? MemberAt<std::uint8_t>(any_row, stored_->offset) == 0
                              : MemberAt<std::uint64_t>(any_row, stored_->offset) == 0;
    if (is_blank && (is_number || stored_->guess.rule == Guess::Rule::kNone)) return tiles_.AddEmpty();
    has_values_ |= !is_blank;

    Tile tile;
    tile.present = ~std::uint64_t{0};
    std::fill(tile.values.begin() + std::ssize(rows), tile.values.end(), 0);
    switch (stored_->type) {
      case StoredColumn::Type::kNumber:
        FillNumbers(rows, anchors, tile);
        break;
      case StoredColumn::Type::kText:
        FillTexts(rows, anchors, tile);
        break;
      case StoredColumn::Type::kEnumeration:
        for (std::size_t i = 0; i < rows.size(); ++i) tile.values[i] = MemberAt<std::uint8_t>(rows[i], stored_->offset);
        break;
    }
    tiles_.Add(tile);
  }

  void Write(ByteWriter& out, Favour favour) {
    if (!has_values_) return;
    payload_.Clear();
    tiles_.Write(payload_, favour);
    if (stored_->type == StoredColumn::Type::kText) WriteCompressed(payload_, dictionary_.strings(), favour);
    out.String(stored_->name);
    out.String(payload_.bytes());
  }

 private:
  void FillNumbers(ConstRows rows, ConstRows anchors, Tile& tile) {
    const std::size_t offset = stored_->offset;
    std::uint64_t previous = previous_;
    std::uint64_t present = 0;
    WithGuess(stored_->guess, rows, anchors, previous, [&](auto guess) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const Number number = MemberAt<Number>(rows[i], offset);
        const std::uint64_t mask = MaskIfKnown(number);
        const auto value = static_cast<std::uint64_t>(*number);
        tile.values[i] = (value - guess(i)) & mask;
        present = present >> 1 | mask << 63;
        previous ^= (previous ^ value) & mask;
      }
    });
    tile.present = present >> (kTileSize - rows.size());
    previous_ = previous;
  }

  void FillTexts(ConstRows rows, ConstRows anchors, Tile& tile) {
    const std::size_t offset = stored_->offset;
    const Guess guess = stored_->guess;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Text text = MemberAt<Text>(rows[i], offset);
      tile.values[i] = text.IsSameCopy(GuessText(guess, rows, anchors, i)) ? 0 : dictionary_.CodeOf(text);
    }
  }

  const StoredColumn* stored_ = nullptr;
  TileWriter tiles_;
  Dictionary dictionary_;
  ByteWriter payload_;
  std::uint64_t previous_ = 0;
  bool has_values_ = false;
};

// Returns the last value that is known.
std::uint64_t StoreNumbers(const Tile& tile, const StoredColumn& stored, std::span<void* const> rows, ConstRows anchors,
                           std::uint64_t previous) {
  const std::size_t offset = stored.offset;
  WithGuess(stored.guess, rows, anchors, previous, [&, present = tile.present](auto guess) {
    if (present == ~std::uint64_t{0}) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        previous = tile.values[i] + guess(i);
        MemberAt<Number>(rows[i], offset) = static_cast<std::int64_t>(previous);
      }
      return;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::uint64_t mask = 0 - (present >> i & 1);
      const std::uint64_t value = tile.values[i] + guess(i);
      const auto bits = std::bit_cast<std::uint64_t>(Number(static_cast<std::int64_t>(value)));
      MemberAt<Number>(rows[i], offset) = std::bit_cast<Number>(bits & mask);
      previous ^= (previous ^ value) & mask;
    }
  });
  return previous;
}

void StoreTexts(const Tile& tile, const StoredColumn& stored, std::span<void* const> rows, ConstRows anchors,
                std::span<const Text> dictionary) {
  const std::size_t offset = stored.offset;
  const Guess guess = stored.guess;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint64_t code = tile.values[i];
    Require(code < dictionary.size(), "a text is not in its dictionary");
    MemberAt<Text>(rows[i], offset) = code == 0 ? GuessText(guess, rows, anchors, i) : dictionary[code];
  }
}

std::vector<Text> ReadDictionary(ByteReader& in, TextPool& texts) {
  std::string storage;
  std::vector<Text> dictionary(kFirstDictionaryCode);
  for (ByteReader strings(ReadCompressed(in, storage)); !strings.empty();)
    dictionary.push_back(texts.Store(strings.String()));
  return dictionary;
}

}  // namespace

void EncodeRows(const Schema& schema, ConstRows rows, ConstRows anchors, Favour favour, ByteWriter& out) {
  std::vector<std::uint64_t> any_row(std::ranges::max(schema, {}, &StoredColumn::offset).offset / 8 + 1);
  thread_local std::vector<ColumnEncoder> reused;
  reused.resize(std::max(reused.size(), schema.size()));
  const std::span encoders(reused.data(), schema.size());
  for (std::size_t i = 0; i < schema.size(); ++i) encoders[i].Start(schema[i]);

  for (std::size_t first = 0; first < rows.size(); first += kTileSize) {
    const ConstRows tile = rows.subspan(first, std::min(kTileSize, rows.size() - first));
    // One quick pass shows which columns are blank, as about half are.
    std::ranges::fill(any_row, 0);
    UniteBits(tile, any_row);
    for (ColumnEncoder& encoder : encoders)
      encoder.Add(tile, anchors.empty() ? anchors : anchors.subspan(first), any_row.data());
  }
  out.Varint(rows.size());
  for (ColumnEncoder& encoder : encoders) encoder.Write(out, favour);
  out.String("");
}

RowDecoder::RowDecoder(const Schema& schema, ByteReader& in, TextPool& texts,
                       const std::function<bool(const StoredColumn&)>& is_wanted)
    : size_(in.Varint()) {
  for (std::string_view name = in.String(); !name.empty(); name = in.String()) {
    ByteReader payload(in.String());
    const auto stored = std::ranges::find(schema, name, &StoredColumn::name);
    Require(stored != schema.end() && columns_.size() < schema.size(), "a column has an unknown name");
    if (is_wanted && !is_wanted(*stored)) continue;
    Column& column = columns_.emplace_back(*stored, payload);
    if (stored->type == StoredColumn::Type::kText) column.dictionary = ReadDictionary(payload, texts);
  }
}

void RowDecoder::Decode(std::span<void* const> rows, ConstRows anchors) {
  Tile tile;
  for (Column& column : columns_) {
    const StoredColumn& stored = column.stored;
    column.tiles.Next(tile);
    switch (stored.type) {
      case StoredColumn::Type::kNumber:
        column.previous = StoreNumbers(tile, stored, rows, anchors, column.previous);
        break;
      case StoredColumn::Type::kText:
        StoreTexts(tile, stored, rows, anchors, column.dictionary);
        break;
      case StoredColumn::Type::kEnumeration:
        for (std::size_t i = 0; i < rows.size(); ++i) {
          Require(tile.values[i] <= stored.highest, "a code has no meaning");
          MemberAt<std::uint8_t>(rows[i], stored.offset) = static_cast<std::uint8_t>(tile.values[i]);
        }
        break;
    }
  }
}

}  // namespace effarchive
