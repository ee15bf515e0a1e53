#pragma once

#include "base/number.h"
#include "base/text.h"
#include "model/field.h"

namespace effarchive {

// What a source says in a record, and the job takes over. A new figure of that kind is a member here and a row below.
struct CommonFields {
  Text cluster, user, group, account, partition, qos, name, node_list, output;
  Text reservation, wckey, reason, request_names;
  Number time_limit_s, exit_code;
  Number nodes, cpus, gpus, billing;
  Number energy_joules;

  friend auto operator<=>(const CommonFields&, const CommonFields&) = default;
};

inline constexpr auto kForEachCommonField = [](auto field) {
  using enum Fold;
  using enum Unit;
  field(&CommonFields::cluster, {"cluster", kLabel, "Cluster", "as recorded, or as given to ingest"});
  field(&CommonFields::user, {"user", kLabel, "User", "who submitted it", kText, Privacy::kUser});
  field(&CommonFields::group, {"group", kLabel, "Group", "the user's group", kText, Privacy::kUser});
  field(&CommonFields::account, {"account", kLabel, "Account", "under PBS the account string, else the project"});
  field(&CommonFields::partition, {"partition", kLabel, "Partition", "under PBS the queue"});
  field(&CommonFields::qos, {"qos", kLabel, "QOS", "quality of service"});
  field(&CommonFields::name, {"name", kLabel, "Name", "the job's name", kText, Privacy::kJob});
  field(&CommonFields::node_list, {"node_list", kHeld, "Node list", "the hosts of the last attempt that started"});
  field(&CommonFields::output, {"output", kLabel, "Log", "the path of the job's log file", kText, Privacy::kJob});
  field(&CommonFields::time_limit_s, {"time_limit_s", kLabel, "Time limit", "unknown where unlimited", kSeconds});
  field(&CommonFields::exit_code, {"exit_code", kLabel, "Exit", "exit status of the last attempt", kCode});
  field(&CommonFields::nodes, {"nodes", kHeld, "Nodes", "nodes allocated", kCount});
  field(&CommonFields::cpus, {"cpus", kHeld, "CPUs", "CPUs allocated", kCount});
  field(&CommonFields::gpus, {"gpus", kHeld, "GPUs", "GPUs allocated", kCount});
  field(&CommonFields::billing, {"billing", kHeld, "Billing", "Slurm's billing units, per hour of run time", kCount});
  field(&CommonFields::energy_joules, {"energy_joules", kUsed, "Energy (J)", "where the site measures it", kCount});
  field(&CommonFields::reservation, {"reservation", kLabel, "Reservation", "in which it ran", kText, Privacy::kJob});
  field(&CommonFields::wckey,
        {"wckey", kLabel, "WCKey", "Slurm's workload characterization key", kText, Privacy::kJob});
  field(&CommonFields::reason, {"reason", kLabel, "Reason", "why it waits, or last had to"});
  field(&CommonFields::request_names,
        {"request_names", kLabel, "Request names", "under Grid Engine, the site's names for what it asked for"});
};
static_assert(BytesDeclaredBy(kForEachCommonField) == sizeof(CommonFields), "each member needs its row");

}  // namespace effarchive
