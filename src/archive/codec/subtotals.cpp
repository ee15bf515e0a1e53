#include "archive/codec/subtotals.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "archive/codec/compression.h"
#include "base/strings.h"

namespace effarchive {
namespace {

using WideBits = unsigned __int128;

// A sum is stored as its difference from `plus - minus`, two earlier ones. The order is a part of the format.
struct StoredSum {
  Sum Totals::*sum;
  Sum Totals::*plus = nullptr;
  Sum Totals::*minus = nullptr;

  WideBits PredictorIn(const Totals& totals) const {
    const auto bits = [&](Sum Totals::*operand) -> WideBits { return operand ? (totals.*operand).OrZero() : 0; };
    return bits(plus) - bits(minus);
  }
};

constexpr auto kStoredSums = std::to_array<StoredSum>({
    {&Totals::core_ms},
    {&Totals::gpu_ms},
    {&Totals::cpu_ms},
    {&Totals::measured_core_ms, &Totals::core_ms},
    {&Totals::idle_core_ms, &Totals::measured_core_ms, &Totals::cpu_ms},
    {&Totals::peak_byte_ms},
    {&Totals::held_byte_ms},
    {&Totals::idle_byte_ms, &Totals::held_byte_ms, &Totals::peak_byte_ms},
    {&Totals::limited_elapsed_ms},
    {&Totals::limit_ms},
    {&Totals::used_gpu_milli_ms},
    {&Totals::measured_gpu_ms},
});
static_assert(sizeof(Totals) == alignof(Sum) + kStoredSums.size() * sizeof(Sum), "every sum must be stored");

// A sum's code is its difference with the sign in the lowest bit, plus 1 unless it is 0; and 1 if it is unknown.
// The codes' sizes come first, four bits each, since varints of so many lengths are slow to read.
constexpr WideBits kUnknownSum = 1;
constexpr std::array<std::uint8_t, 16> kCodeSizes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16};
constexpr std::size_t kSizesBytes = (kStoredSums.size() + 1) / 2;
static_assert(kSizesBytes <= sizeof(std::uint64_t));
// A block ends in this many more bytes, so that any code can be loaded as a whole WideBits.
constexpr std::size_t kBlockPadding = sizeof(WideBits);

void WriteTotals(const Totals& totals, ByteWriter& out) {
  std::array<char, kSizesBytes + kStoredSums.size() * sizeof(WideBits)> bytes;
  std::uint64_t sizes = 0;
  std::size_t end = kSizesBytes;
  for (std::size_t i = 0; i < kStoredSums.size(); ++i) {
    const Sum& sum = totals.*kStoredSums[i].sum;
    const WideBits difference = static_cast<WideBits>(sum.OrZero()) - kStoredSums[i].PredictorIn(totals);
    const WideBits code =
        sum.is_known() ? (difference << 1 ^ (0 - (difference >> 127))) + (difference != 0) : kUnknownSum;
    const auto high = static_cast<std::uint64_t>(code >> 64), low = static_cast<std::uint64_t>(code);
    const std::size_t bits = high != 0 ? 64 + std::bit_width(high) : std::bit_width(low);
    const std::size_t size = std::min((bits + 7) / 8, kCodeSizes.size() - 1);
    std::memcpy(&bytes[end], &code, sizeof code);
    sizes |= size << 4 * i;
    end += kCodeSizes[size];
  }
  std::memcpy(bytes.data(), &sizes, kSizesBytes);
  out.Field(totals.jobs);
  out.Raw({bytes.data(), end});
}

Totals ReadTotals(ByteReader& in) {
  static constexpr auto kMasks = [] {
    std::array<WideBits, kCodeSizes.size()> masks{};
    for (std::size_t i = 1; i < masks.size(); ++i) masks[i] = ~WideBits{0} >> (128 - 8 * kCodeSizes[i]);
    return masks;
  }();
  Totals totals;
  in.Field(totals.jobs);
  const auto sizes = LoadWord<std::uint64_t>(in.Raw(kSizesBytes).data());
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kStoredSums.size(); ++i) {
    const std::size_t size = sizes >> 4 * i & 0xf;
    WideBits code = LoadWord<WideBits>(in.Raw(kCodeSizes[size]).data()) & kMasks[size];
    if (code == kUnknownSum) continue;
    code -= code != 0;
    const WideBits difference = code >> 1 ^ (0 - (code & 1));
    (totals.*kStoredSums[i].sum).AddKnown(static_cast<__int128>(difference + kStoredSums[i].PredictorIn(totals)));
  }
  return totals;
}

}  // namespace

void SubtotalsEncoder::Start() {
  owners_.clear();
  totals_.clear();
  std::ranges::fill(slots_, 0);
}

void SubtotalsEncoder::Add(std::span<const Job> jobs) {
  for (const Job& job : jobs) TotalsOf({job.account, job.user}).Add(job);
}

std::uint32_t& SubtotalsEncoder::SlotOf(Owner owner) {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = owner.account.hash() ^ std::rotl(owner.user.hash(), 32);; ++i) {
    std::uint32_t& slot = slots_[i & mask];
    if (slot == 0) return slot;
    Owner& known = owners_[slot - 1];
    if (known.user != owner.user || known.account != owner.account) continue;
    known = owner;  // The next jobs' texts are likely from this pool too, and then their addresses tell.
    return slot;
  }
}

Totals& SubtotalsEncoder::TotalsOf(Owner owner) {
  if (const std::uint32_t place = SlotOf(owner)) return totals_[place - 1];
  if (3 * owners_.size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (std::size_t i = 0; i < owners_.size(); ++i) SlotOf(owners_[i]) = i + 1;
  }
  SlotOf(owner) = owners_.size() + 1;
  owners_.push_back(owner);
  return totals_.emplace_back();
}

std::string SubtotalsEncoder::Finish() const {
  if (owners_.empty()) return {};
  ByteWriter names, out;
  for (const Owner& owner : owners_) {
    names.String(owner.account.view());
    names.String(owner.user.view());
  }
  WriteCompressed(out, names.bytes());
  for (const Totals& totals : totals_) WriteTotals(totals, out);
  out.Raw(std::string(kBlockPadding, '\0'));
  return out.Take();
}

void DecodeSubtotals(std::string_view block, const SubtotalVisitor& visit) {
  Require(block.size() >= kBlockPadding, "a block ends early");
  ByteReader in(block.substr(0, block.size() - kBlockPadding));
  std::string storage;
  for (ByteReader names(ReadCompressed(in, storage)); !names.empty();) {
    const std::string_view account = names.String();
    const std::string_view user = names.String();
    visit(account, user, ReadTotals(in));
  }
  Require(in.empty(), "a block's counts disagree");
}

}  // namespace effarchive
