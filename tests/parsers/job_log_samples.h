// One summary of each layout.
#pragma once

#include <string>
#include <string_view>

#include "parsers/expectations.h"

namespace effarchive::testing {

inline constexpr std::string_view kSeffSample = R"(Job ID: 124
Array Job ID: 120_4
Cluster: alder
User/Group: u0001/physics
State: FAILED (exit code 7)
Nodes: 2
Cores per node: 2
CPU Utilized: 01:15:00
CPU Efficiency: 50.00% of 02:30:00 core-walltime
Job Wall-clock time: 00:30:00
Memory Utilized: 3.03 GB (estimated maximum)
Memory Efficiency: 37.85% of 8.00 GB (4.00 GB/node)
)";

inline constexpr std::string_view kJobinfoSample = R"(Job 125 for user 'u0001'
Finished at: Mon Mar  3 08:00:09 UTC 2025

Job details:
============

Name                : relax
User                : u0001
Nodes               : n65
Cores               : 1
State               : CANCELLED,TIMEOUT
Submit              : 2025-03-03T07:00:00
Start               : 2025-03-03T08:00:00
End                 : 2025-03-03T08:00:09
Reserved walltime   : 1-10:00:00
Used walltime       :   00:00:09
Used CPU time       :   00:00:05 (efficiency: 56.58%)
% User (Computation): 76.47%
Mem reserved        : 10G/core
Max Mem used        : 0.00  (n65)
)";

inline constexpr std::string_view kJobstatsSample = R"(                              Slurm Job Statistics
================================================================================
         Job ID: 126
  NetID/Account: chen/bio
       Job Name: fold: all
          State: COMPLETED
          Nodes: 2
      CPU Cores: 6
     CPU Memory: 16GB (2.7GB per CPU-core)
           GPUs: 2
  QOS/Partition: short/gpu
        Cluster: alder
     Start Time: Mon Mar 3, 2025 at 8:00 AM
       Run Time: 01:00:00
     Time Limit: 4-00:00:00

  CPU utilization  [||||||||                                       17%]
  GPU utilization  [||||||||||||||||                               33%]

  CPU utilization per node (CPU time used/run time)
      g1: 01:00:00/04:00:00 (efficiency=25.0%)
      g2: 00:00:00/02:00:00 (efficiency=0.0%) <-- CPU node was not used
  Total used/runtime: 01:00:01/06:00:00, efficiency=16.7%

  CPU memory usage per node - used/allocated
      g1: 2.0GB/7.5GB (512.0MB/1.9GB per core of 4)
      g2: 512.0MB/7.5GB (256.0MB/3.8GB per core of 2)

  GPU utilization per node
      g1 (GPU 3): 65.7%
      g2 (GPU 0): 0% <-- GPU was not used

  GPU memory usage per node - maximum used/total
      g1 (GPU 3): 26.5GB/40.0GB (66.2%)
      g2 (GPU 0): 0.0B/40.0GB (0.0%)

                                     Notes
  * See: the guide
)";

inline constexpr std::string_view kReportseffSample =
    R"(JobID          State     Elapsed  TimeEff  CPUEff  MemEff  GPUEff  GPUMem
127          COMPLETED  00:01:06    1.8%   46.4%   64.8%   58.5%   80.2%
  gpu-3003                                 40.0%   60.0%   93.3%   88.9%
    1                                                       94%    88.9%
120_[5-9%2]   PENDING      ---      ---     ---     ---     ---     ---
)";

inline constexpr std::string_view kFooterSample = R"(Starting job 128 on g7 at Mon Mar 3 08:00:00 UTC 2025
step 1 done
Task and CPU usage stats:
       JobID    JobName  AllocCPUS   NTasks     MinCPU MinCPUTask     AveCPU    Elapsed ExitCode 
------------ ---------- ---------- -------- ---------- ---------- ---------- ---------- -------- 
1234567_100       relax         16                                             00:01:05      0:0 
1234567_100+      batch         16        1   00:02:11          0   00:02:11   00:01:05      0:0 
1234567_100+      solve         16        4   00:00:10          3   00:00:20   00:01:00      0:0 

Memory usage stats:
       JobID     MaxRSS MaxRSSTask     AveRSS MaxPages   MaxPagesTask   AvePages 
------------ ---------- ---------- ---------- -------- -------------- ---------- 
1234567_100                                                                      
1234567_100+    150344K          0    150344K        0              0          0 
1234567_100+ 117343291K          2 117679211+       61              1         54 

Disk usage stats:
       JobID  MaxDiskRead MaxDiskReadTask    AveDiskRead MaxDiskWrite MaxDiskWriteTask   AveDiskWrite 
------------ ------------ --------------- -------------- ------------ ---------------- -------------- 
1234567_100                                                                                           
1234567_100+        8.00M               0          8.00M        0.05M                0          0.05M 
1234567_100+        2.00M               1          1.00M            0                0              0 

GPU usage stats:
| GPU ID: 2                                                                    |
| Max GPU Memory Used (bytes)        | 466616320                               |
| SM Utilization (%)                 | Avg: 50, Max: 100, Min: 0               |
|     Avg SM Utilization (%)         | 15                                      |

Job 128 completed at Mon Mar 3 08:01:06 UTC 2025
)";

inline constexpr std::string_view kBillingFooterSample =
    R"(Starting job 129 on c5-45 on alder at Mon Mar 3 07:59:59 UTC 2025
Job 129 consumed 0.1 billing hours from project nn1234k.

Submitted 2025-03-03T07:00:00; waited 1.0 hours in the queue after becoming eligible to run.

Requested wallclock time: 10.0 minutes
Elapsed wallclock time:   1.3 minutes

Job exited normally.

Task and CPU statistics:
ID         CPUs  Tasks  CPU util                Start  Elapsed  Exit status
129           4            0.0 %  2025-03-03T08:00:00   78.0 s  0
129.solve     4      4    95.7 %  2025-03-03T08:00:04   74.0 s  0

Used CPU time:   4.8 CPU minutes
Unused CPU time: 26.7 CPU seconds

Memory statistics, in GiB:
ID         Alloc   Usage
129          4.0
129.batch    4.0     0.0
129.solve    4.0     1.5

Job 129 completed at Mon Mar 3 08:01:18 UTC 2025
)";

// `text` with the first `old_part` replaced.
inline std::string Edited(std::string_view text, std::string_view old_part, std::string_view new_part) {
  return std::string(text).replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace effarchive::testing
