// Samples of one metric of one node as they are stored: once, with the inputs that held them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/input_set.h"

namespace effarchive {

// An input gave exactly the samples from `from` to `until`, gaps included.
struct Holding {
  InputId input = 0;
  std::int64_t from = 0, until = 0;
  friend auto operator<=>(const Holding&, const Holding&) = default;
};

// Samples in an unbroken row. Sample i is the mean over the step that begins at start + i * step_s.
struct Stretch {
  std::int64_t start = 0, step_s = 1;
  std::vector<float> samples;  // NaN is a gap.
  std::vector<Holding> holdings;

  std::int64_t end() const { return start + std::ssize(samples) * step_s; }
  // The samples that begin within the holding, as held by its input alone.
  Stretch Excerpt(const Holding& holding) const;
};

// Joins stretches of one step that overlap or adjoin and say the same. Those that disagree are both kept, so that
// forgetting one input leaves exactly what the others gave.
void FoldStretches(std::vector<Stretch>& stretches);

// Empty for no stretches.
std::string EncodeStretches(std::span<const Stretch> stretches);
// Throws a NewerError.
std::vector<Stretch> DecodeStretches(std::string_view bytes);

}  // namespace effarchive
