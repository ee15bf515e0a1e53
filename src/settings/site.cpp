#include "settings/site.h"

#include <fmt/format.h>

#include <cmath>

#include "base/stamps.h"
#include "base/strings.h"
#include "base/values.h"
#include "model/workload.h"

namespace effarchive {
namespace {

SettingsFile::Path Below(SettingsFile::Path path, std::string_view key) {
  path.push_back(key);
  return path;
}

// One table of the settings, whose keys are checked at once.
class SettingsTable {
 public:
  SettingsTable(const SettingsFile& file, SettingsFile::Path path, const std::vector<std::string_view>& keys)
      : file_(file), path_(std::move(path)) {
    file.AllowOnly(path_, keys);
  }

  SettingsFile::Path PathOf(std::string_view key) const { return Below(path_, key); }

  Real Amount(std::string_view key) const {
    constexpr double kLargest = 1e12;
    const Real amount = file_.GetNumber(PathOf(key));
    if (amount && !(*amount >= 0 && *amount <= kLargest)) throw file_.Wrong(PathOf(key), "a number from 0 to 1e12");
    return amount;
  }

  Number Count(std::string_view key, int least) const {
    const Real amount = Amount(key);
    if (!amount) return {};
    if (*amount >= least && *amount == std::floor(*amount)) return std::llround(*amount);
    throw file_.Wrong(PathOf(key), fmt::format("a whole number of at least {}", least));
  }

  // A bare number would be bytes here and MiB to Slurm, so it needs its unit.
  Number Size(std::string_view key) const {
    if (!file_.IsText(PathOf(key)) && !file_.GetNumber(PathOf(key))) return {};
    const Number bytes = file_.IsText(PathOf(key)) ? ParseSize(file_.GetText(PathOf(key)).value_or("")) : Number();
    if (bytes < kMiB) throw file_.Wrong(PathOf(key), R"(a size with its unit, such as "4G")");
    return bytes;
  }

  Number Duration(std::string_view key) const {
    const std::optional<std::string> text = file_.GetText(PathOf(key));
    const Number seconds = text && Contains(*text, ":") ? ParseDuration(*text) : Number();
    if (text && seconds <= 0) throw file_.Wrong(PathOf(key), R"(a time such as "12:00:00" or "7-00:00:00")");
    return seconds;
  }

  Rates ReadRates() const {
    const auto rate = [this](std::string_view key) {
      const Real price = Amount(key);
      return price ? Number(std::llround(*price * Rates::kParts)) : Number();
    };
    return {rate("per_core_hour"), rate("per_gpu_hour"), rate("per_billing_hour")};
  }

 private:
  const SettingsFile& file_;
  SettingsFile::Path path_;
};

// From the tables `service_units` and `energy` of the site, a cluster or a partition.
Meter ReadMeter(const SettingsFile& file, const SettingsFile::Path& owner) {
  const SettingsTable units(file, Below(owner, "service_units"),
                            {"per_core_hour", "per_gpu_hour", "per_gib_hour", "per_node_hour", "combine"});
  const SettingsTable energy(
      file, Below(owner, "energy"),
      {"watts_per_core", "watts_per_gpu", "watts_per_gib", "watts_per_node", "pue", "co2_grams_per_kwh"});
  const std::optional<std::string> combine = file.GetText(units.PathOf("combine"));
  if (combine && combine != "sum" && combine != "max") throw file.Wrong(units.PathOf("combine"), R"("sum" or "max")");
  if (const Real pue = energy.Amount("pue"); pue && *pue < 1) throw file.Wrong(energy.PathOf("pue"), "at least 1");
  return {{{units.Amount("per_core_hour"), units.Amount("per_gpu_hour"), units.Amount("per_gib_hour"),
            units.Amount("per_node_hour")},
           combine ? std::optional(combine == "max") : std::nullopt},
          {{energy.Amount("watts_per_core"), energy.Amount("watts_per_gpu"), energy.Amount("watts_per_gib"),
            energy.Amount("watts_per_node")}},
          energy.Amount("pue"),
          energy.Amount("co2_grams_per_kwh")};
}

DatedHardware ReadCapacity(const SettingsFile& file, const SettingsFile::Path& owner) {
  DatedHardware dated;
  for (const std::string& day : file.Keys(Below(owner, "capacity"))) {
    const SettingsFile::Path path = Below(Below(owner, "capacity"), day);
    const SettingsTable table(file, path, {"cpus", "memory", "gpus"});
    if (!ParseWallTime(day) || !table.Count("cpus", 0))
      throw file.Wrong(path, "a date with its CPUs, as in 2025-06-01 = { cpus = 512 }");
    dated[*ParseWallTime(day)] = {table.Count("cpus", 0), table.Size("memory"), table.Count("gpus", 0)};
  }
  return dated;
}

Downtime ReadDowntime(const SettingsFile& file, std::string_view name) {
  const SettingsTable table(file, {"downtime", name}, {"from", "until", "clusters", "partitions"});
  const Number from = file.GetDay(table.PathOf("from"));
  const Number until = file.GetDay(table.PathOf("until")) + (file.HasTimeOfDay(table.PathOf("until")) ? 0 : kDay);
  if (!from || until <= from) throw file.Wrong({"downtime", name}, "given a `from`, and an `until` after it");
  return {*from, *until, file.GetTexts(table.PathOf("clusters")), file.GetTexts(table.PathOf("partitions"))};
}

PartitionSettings ReadPartition(const SettingsFile& file, std::string_view name) {
  const SettingsTable table(
      file, {"partitions", name},
      {"cpus", "gpus", "mem_per_cpu", "threads_per_core", "node_cpus", "node_memory", "node_gpus", "max_time",
       "per_core_hour", "per_gpu_hour", "per_billing_hour", "service_units", "energy", "capacity"});
  return {
      table.Count("cpus", 1),
      table.Count("gpus", 0),
      table.Size("mem_per_cpu"),
      table.Count("threads_per_core", 1),
      {table.Count("node_cpus", 1), table.Size("node_memory"), table.Count("node_gpus", 0), table.Duration("max_time")},
      table.ReadRates(),
      ReadMeter(file, {"partitions", name}),
      ReadCapacity(file, {"partitions", name})};
}

Real ReadWeight(const SettingsFile& file, const SettingsFile::Path& path) {
  const Real weight = file.GetNumber(path);
  if (weight && !(*weight >= 0.001 && *weight <= 10'000)) throw file.Wrong(path, "a number from 0.001 to 10000");
  return weight;
}

WorthSettings ReadWorth(const SettingsFile& file, const SettingsFile::Path& path,
                        const std::vector<std::string_view>& keys) {
  const SettingsTable table(file, path, keys);
  return {ReadWeight(file, table.PathOf("weight")), table.ReadRates()};
}

Acceptance ReadAcceptance(const SettingsFile& file, const SettingsFile::Path& path) {
  const SettingsTable table(file, path, {"reason", "until"});
  const std::optional<std::string> reason = file.GetText(table.PathOf("reason"));
  const Number until = file.GetDay(table.PathOf("until"));
  if (!reason || !until) throw file.Wrong(path, "given both a `reason` and an `until`");
  return {*reason, *until};
}

RankingSettings ReadRanking(const SettingsFile& file) {
  const SettingsTable table(file, {"ranking"}, {"exempt_partitions", "min_core_hours", "min_reclaimable_percent"});
  RankingSettings ranking;
  const std::vector<std::string> keys = file.Keys({"ranking"});
  if (std::ranges::count(keys, "exempt_partitions") > 0) {
    ranking.exempt_partitions = file.GetTexts(table.PathOf("exempt_partitions"));
  }
  ranking.min_core_hours = table.Amount("min_core_hours").value_or(ranking.min_core_hours);
  ranking.min_reclaimable_percent = table.Amount("min_reclaimable_percent").value_or(ranking.min_reclaimable_percent);
  return ranking;
}

std::map<std::string, std::string, std::less<>> ReadDepartments(const SettingsFile& file) {
  std::map<std::string, std::string, std::less<>> as_written, lowercased;
  for (const std::string& department : file.Keys({"departments"})) {
    for (const std::string& account : file.GetTexts({"departments", department})) {
      const std::string& first = as_written.try_emplace(account, department).first->second;
      if (first != department) {
        throw file.Wrong({"departments", department}, fmt::format("without {}, which is in {}", account, first));
      }
      lowercased.try_emplace(Lowercase(account), department);
    }
  }
  as_written.merge(lowercased);  // Slurm puts the name of an account in lower case.
  return as_written;
}

}  // namespace

SiteSettings SiteSettingsOf(const SettingsFile& file) {
  SiteSettings settings{.department_of_account = ReadDepartments(file), .ranking = ReadRanking(file)};
  for (const std::string& name : file.Keys({"partitions"})) settings.partitions[name] = ReadPartition(file, name);
  for (const std::string& name : file.Keys({"clusters"})) {
    settings.clusters[name] = {ReadWorth(file, {"clusters", name},
                                         {"weight", "per_core_hour", "per_gpu_hour", "per_billing_hour",
                                          "service_units", "energy", "capacity"}),
                               ReadMeter(file, {"clusters", name}), ReadCapacity(file, {"clusters", name})};
  }
  for (const std::string& name : file.Keys({"downtime"})) settings.downtimes.push_back(ReadDowntime(file, name));
  settings.meter = ReadMeter(file, {});
  for (const std::string& type : file.Keys({"gpus"}))
    settings.gpus[Lowercase(type)] = ReadWorth(file, {"gpus", type}, {"weight", "per_gpu_hour"});
  for (const std::string& user : file.Keys({"accepted"})) {
    for (const std::string& name : file.Keys({"accepted", user}))
      settings.accepted[user][WorkloadOf(name)] = ReadAcceptance(file, {"accepted", user, name});
  }
  settings.gib_per_core = ReadWeight(file, {"findings", "gib_per_core"});
  settings.cores_per_gpu = ReadWeight(file, {"findings", "cores_per_gpu"});
  const SettingsTable rates(file, {"rates"}, {"currency", "per_core_hour", "per_gpu_hour", "per_billing_hour"});
  settings.rates = rates.ReadRates();
  settings.currency = file.GetText(rates.PathOf("currency")).value_or("");
  return settings;
}

}  // namespace effarchive
