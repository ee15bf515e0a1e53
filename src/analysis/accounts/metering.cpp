#include "analysis/accounts/metering.h"

#include <fmt/format.h>
#include <tsl/robin_map.h>

#include <cmath>

#include "query/group/grouping.h"

namespace effarchive {
namespace {

// NaN without a factor, or if the job does not show a resource that has one.
double AmountFor(const PerResource& rule, const Job& job) {
  const std::array held{OrNan(job.cpus), OrNan(job.gpus.Or(SharesGpu(job) ? Number() : 0)),
                        OrNan(job.mem_alloc_bytes, kGiB), OrNan(job.nodes)};
  Real amount;
  for (std::size_t i = 0; i < held.size(); ++i) {
    const Real factor = rule.factors.at(i);
    if (!factor) continue;
    const double part = *factor == 0 ? 0 : *factor * held.at(i);
    if (std::isnan(part)) return part;
    amount = rule.takes_largest == true ? std::max(amount.value_or(0), part) : amount.value_or(0) + part;
  }
  return OrNan(amount);
}

Number InParts(double amount, double parts) {
  return amount * parts < 9e18 ? Number(std::llround(amount * parts)) : Number();
}

// The narrower table wins, setting by setting.
Meter MeterOf(const SiteSettings& settings, const Job& job) {
  Meter meter = settings.meter;
  const auto narrow = [&](const auto& tables, std::string_view name) {
    const auto found = tables.find(name);
    if (found == tables.end()) return;
    const auto take = [](auto& value, const auto& own) { value = own ? own : value; };
    const Meter& own = found->second.meter;
    for (const auto rule : {&Meter::service_units, &Meter::watts}) {
      for (std::size_t i = 0; i < own.watts.factors.size(); ++i)
        take((meter.*rule).factors.at(i), (own.*rule).factors.at(i));
      take((meter.*rule).takes_largest, (own.*rule).takes_largest);
    }
    take(meter.pue, own.pue);
    take(meter.grams_per_kwh, own.grams_per_kwh);
  };
  narrow(settings.clusters, job.cluster.view());
  narrow(settings.partitions, job.partition.view());
  narrow(settings.partitions, fmt::format("{}/{}", job.cluster.view(), job.partition.view()));
  return meter;
}

void ApplyMeter(const Meter& meter, Job& job) {
  const bool has_formula = std::ranges::any_of(meter.service_units.factors, &Real::has_value);
  job.service_unit_rate = has_formula ? InParts(AmountFor(meter.service_units, job), Rates::kParts)
                                      : job.billing * std::llround(Rates::kParts);
  const double measured = job.elapsed_s > 0 ? OrNan(job.energy_joules) / OrNan(job.elapsed_s) : NAN;
  const double watts = (std::isnan(measured) ? AmountFor(meter.watts, job) : measured) * meter.pue.value_or(1);
  job.microwatts = InParts(watts, 1e6);
  job.co2_micrograms_per_hour = InParts(watts / 1000 * OrNan(meter.grams_per_kwh), 1e6);
}

using JobMark = std::tuple<std::int64_t, Number, Number, std::uint64_t>;

std::optional<JobMark> MarkOf(const Job& job) {
  const std::optional<Window> span = SpanOf(job);
  return span && job.user ? std::optional(JobMark{span->since, job.id.number, job.id.index, job.cluster.hash()})
                          : std::nullopt;
}

struct FirstJobs {
  tsl::robin_map<std::uint64_t, JobMark> by_user;

  void Offer(std::uint64_t user, const JobMark& mark) {
    JobMark& first = by_user.try_emplace(user, mark).first.value();
    first = std::min(first, mark);
  }
  void Add(const Job& job, const Share& /*share*/) {
    if (const std::optional<JobMark> mark = MarkOf(job)) Offer(job.user.hash(), *mark);
  }
  void operator+=(const FirstJobs& other) {
    for (const auto& [user, mark] : other.by_user) Offer(user, mark);
  }
};

}  // namespace

Enricher MeterEnricher(const SiteSettings& settings) {
  const FieldSet needs{&Job::cluster, &Job::partition,       &Job::cpus,    &Job::gpus,          &Job::gpu_type,
                       &Job::nodes,   &Job::mem_alloc_bytes, &Job::billing, &Job::energy_joules, &Job::elapsed_s};
  return {{&Job::service_unit_rate, &Job::microwatts, &Job::co2_micrograms_per_hour}, needs, [&settings] {
            using Meters = tbb::enumerable_thread_specific<tsl::robin_map<std::uint64_t, Meter>>;
            return [&settings, meters = std::make_shared<Meters>()](Job& job, TextPool& /*texts*/) {
              if (settings.clusters.empty() && settings.partitions.empty()) return ApplyMeter(settings.meter, job);
              const auto [meter, is_new] =
                  meters->local().try_emplace(MixHashes(job.cluster.hash(), job.partition.hash()));
              if (is_new) meter.value() = MeterOf(settings, job);
              ApplyMeter(meter->second, job);
            };
          }};
}

Enricher FirstJobEnricher(const JobSource& all_jobs) {
  const FieldSet needs = WindowFields() | FieldSet(&Job::user, &Job::id, &Job::cluster);
  return {&Job::is_users_first, needs, [&all_jobs, needs] {
            const auto firsts = std::make_shared<FirstJobs>();
            for (const auto& [key, some] : GroupJobs<FirstJobs>(all_jobs, {}, {}, needs)) *firsts += some;
            return [firsts](Job& job, TextPool& /*texts*/) {
              if (const std::optional<JobMark> mark = MarkOf(job))
                job.is_users_first = *mark == firsts->by_user.at(job.user.hash());
            };
          }};
}

Enricher WindowEnricher(const Window& window) {
  return {kWindowShareFields, WindowFields(), [&window] {
            return [&window](Job& job, TextPool& /*texts*/) {
              const Share share = ShareIn(job, window).value_or(Share());
              std::tie(job.window_elapsed_ms, job.window_core_ms, job.window_gpu_ms) =
                  std::tie(share.elapsed_ms, share.core_ms, share.gpu_ms);
            };
          }};
}

}  // namespace effarchive
