// The schedulers' listings of their nodes, which give each partition's size and its memory per CPU.
#pragma once

#include "parsers/parser.h"

namespace effarchive {

extern const Format kScontrolNodesFormat;  // scontrol show node, with or without -o
extern const Format kSinfoFormat;          // sinfo -Nl, or any -o or -O with the hosts and their CPUs
extern const Format kPbsNodesFormat;       // pbsnodes -a or -av, of PBS Professional or Torque

extern const Format kAssociationsFormat;  // The tree of accounts: sacctmgr show assoc tree -P

}  // namespace effarchive
