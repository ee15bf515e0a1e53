#include "archive/series/stretches.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "archive/codec/compression.h"

namespace effarchive {
namespace {

// Samples are compared by their bits, so that a gap equals a gap.
constexpr auto kSampleBits = [](float sample) { return std::bit_cast<std::uint32_t>(sample); };

// Stretches can be joined only if their steps begin at the same moments.
std::int64_t PhaseOf(const Stretch& stretch) {
  return (stretch.start % stretch.step_s + stretch.step_s) % stretch.step_s;
}

bool FoldsBefore(const Stretch& a, const Stretch& b) {
  const auto place_a = std::tuple(PhaseOf(a), a.start), place_b = std::tuple(PhaseOf(b), b.start);
  if (place_a != place_b) return place_a < place_b;
  return std::ranges::lexicographical_compare(a.samples, b.samples, {}, kSampleBits, kSampleBits);
}

bool AppendIfAgreeing(Stretch& earlier, const Stretch& later) {
  if (PhaseOf(earlier) != PhaseOf(later) || later.start > earlier.end()) return false;
  const auto ours = std::span(earlier.samples).subspan((later.start - earlier.start) / earlier.step_s);
  const auto [our_rest, their_rest] = std::ranges::mismatch(ours, later.samples, {}, kSampleBits, kSampleBits);
  if (our_rest != ours.end() && their_rest != later.samples.end()) return false;
  earlier.samples.insert(earlier.samples.end(), their_rest, later.samples.end());
  earlier.holdings.insert(earlier.holdings.end(), later.holdings.begin(), later.holdings.end());
  return true;
}

// The first bytes of all samples, the second bytes and so on are compressed apart: the high ones seldom change.
using SamplePlanes = std::array<std::string, sizeof(float)>;

}  // namespace

Stretch Stretch::Excerpt(const Holding& holding) const {
  const auto index_at = [&](std::int64_t moment) {
    return (std::clamp(moment, start, end()) - start + step_s - 1) / step_s;
  };
  const std::int64_t first = index_at(holding.from), last = std::max(first, index_at(holding.until));
  Stretch part{start + first * step_s, step_s, {samples.begin() + first, samples.begin() + last}};
  part.holdings = {{holding.input, part.start, part.end()}};
  return part;
}

void FoldStretches(std::vector<Stretch>& stretches) {
  std::ranges::sort(stretches, FoldsBefore);
  std::vector<Stretch> folded;
  for (Stretch& stretch : stretches) {
    if (stretch.samples.empty()) continue;
    if (folded.empty() || !AppendIfAgreeing(folded.back(), stretch)) folded.push_back(std::move(stretch));
  }
  for (Stretch& stretch : folded) {
    std::ranges::sort(stretch.holdings);
    stretch.holdings.erase(std::unique(stretch.holdings.begin(), stretch.holdings.end()), stretch.holdings.end());
  }
  stretches = std::move(folded);
}

std::string EncodeStretches(std::span<const Stretch> stretches) {
  if (stretches.empty()) return {};
  ByteWriter outline;
  SamplePlanes planes;
  for (const Stretch& stretch : stretches) {
    outline.Fields(stretch.start, stretch.step_s, stretch.samples.size(), stretch.holdings.size());
    for (const Holding& holding : stretch.holdings) outline.Fields(holding.input, holding.from, holding.until);
    for (std::size_t byte = 0; byte < planes.size(); ++byte) {
      const std::size_t first = planes[byte].size();
      planes[byte].resize(first + stretch.samples.size());
      std::ranges::transform(stretch.samples, planes[byte].data() + first,
                             [byte](float sample) { return static_cast<char>(kSampleBits(sample) >> (8 * byte)); });
    }
  }
  ByteWriter out;
  WriteCompressed(out, outline.bytes());
  for (const std::string& plane : planes) WriteCompressed(out, plane);
  return out.Take();
}

std::vector<Stretch> DecodeStretches(std::string_view bytes) {
  ByteReader in(bytes);
  std::string outline_storage;
  ByteReader outline(ReadCompressed(in, outline_storage));
  SamplePlanes storage;
  std::vector<ByteReader> planes;
  for (std::string& plane : storage) planes.emplace_back(ReadCompressed(in, plane));

  std::vector<Stretch> stretches;
  while (!outline.empty()) {
    Stretch& stretch = stretches.emplace_back();
    std::size_t samples = 0, holdings = 0;
    outline.Fields(stretch.start, stretch.step_s, samples, holdings);
    Require(stretch.step_s > 0, "a series has no step");
    for (; holdings > 0; --holdings) {
      Holding& holding = stretch.holdings.emplace_back();
      outline.Fields(holding.input, holding.from, holding.until);
    }
    const std::array parts{planes[0].Raw(samples), planes[1].Raw(samples), planes[2].Raw(samples),
                           planes[3].Raw(samples)};
    stretch.samples.resize(samples);
    for (std::size_t i = 0; i < samples; ++i) {
      std::uint32_t bits = 0;
      for (std::size_t byte = 0; byte < parts.size(); ++byte) {
        bits |= std::uint32_t{static_cast<std::uint8_t>(parts[byte][i])} << (8 * byte);
      }
      stretch.samples[i] = std::bit_cast<float>(bits);
    }
  }
  return stretches;
}

}  // namespace effarchive
