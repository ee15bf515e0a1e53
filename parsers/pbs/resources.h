// The languages in which PBS says what a job asked for and where it ran. Sites' hooks and filters damage them now
// and then, so what cannot be read is unknown, and the next best attribute gives the figure.
#pragma once

#include <string_view>
#include <vector>

#include "base/number.h"

namespace effarchive {

// Totals over a whole job. What the text does not mention is unknown.
struct PbsResources {
  Number nodes, cpus, gpus, mem_bytes;
};

// Pro's chunks: `2:ncpus=48:mem=32gb+ncpus=4:ngpus=1`.
PbsResources ParseSelect(std::string_view text);
// Pro's placement: `(n1[0]:ncpus=11:mem=9kb+n1[1]:ncpus=13)+(n2:ncpus=24)`.
PbsResources ParseExecVnode(std::string_view text);
// Torque's nodes: `2:ppn=8:gpus=1:avx+n07:ppn=4`.
PbsResources ParseNodes(std::string_view text);
// Torque's tasks: `-L tasks=2:lprocs=8:memory=4gb -L tasks=1`.
PbsResources ParseTaskRequest(std::string_view text);

// Cores in an exec_host of any dialect: `n1/0+n1/1`, `n1/0-3,8+n2/0-7`, `n1/2*16`. GPUs in an exec_gpus likewise.
Number CountSlots(std::string_view text);
// Fills `hosts` with the hosts of an exec_host, each once, in the order in which it first names them.
void ListHosts(std::string_view exec_host, std::vector<std::string_view>& hosts);

// Removes the entries that a list joined by `+` repeats, as Torque's exec_gpus does for each core.
void ListDistinctEntries(std::string_view text, std::vector<std::string_view>& entries);

}  // namespace effarchive
