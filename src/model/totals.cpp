#include "model/totals.h"

#include <utility>

namespace effarchive {

// The innermost loop of a report: the compiler unrolls it into the rows' own code.
[[gnu::flatten]] void Totals::Add(const Job& job, const Share& share, MeasureSet wanted) {
  jobs += !share.is_repeat;
  // With copies, it need not fear that adding to one sum has changed what the next one reads.
  const Share own_share = share;
  MeasureSet known = known_;
  const auto add = [&]<std::size_t kPlace>(std::integral_constant<std::size_t, kPlace>, auto measures) {
    constexpr auto kAmountOf = kMeasures[kPlace].of;
    if ((measures >> kPlace & 1) == 0) return;
    const Sum amount = kAmountOf(job, own_share);
    sums_[kPlace] += amount.OrZero();
    known |= MeasureSet{amount.is_known()} << kPlace;
  };
  const auto add_each = [&]<std::size_t... kPlaces>(auto measures, std::index_sequence<kPlaces...>) {
    (add(std::integral_constant<std::size_t, kPlaces>(), measures), ...);
  };
  constexpr auto kAll = std::make_index_sequence<kMeasures.size()>();
  if (wanted == kStoredMeasures) {
    add_each(std::integral_constant<MeasureSet, kStoredMeasures>(), kAll);
  } else {
    add_each(wanted, kAll);
  }
  known_ = known;
}

}  // namespace effarchive
