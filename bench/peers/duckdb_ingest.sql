-- The peer's ingest: the same dump stored as typed steps and one row per job.
--   DUMP=dump.csv duckdb peer.duckdb < duckdb_ingest.sql
-- It reads only the clean dialect of make_dump, and neither checks nor de-duplicates.
SET preserve_insertion_order = false;
CREATE MACRO clock(t) AS CASE
  WHEN length(t) = 8 THEN t[1:2]::INT * 3600 + t[4:5]::INT * 60 + t[7:8]::INT
  WHEN t[6] = '.' THEN t[1:2]::INT * 60 + t[4:]::DOUBLE
  ELSE t[:-10]::INT * 86400 + t[-8:-7]::INT * 3600 + t[-5:-4]::INT * 60 + t[-2:]::INT END;
CREATE MACRO kib(t) AS CASE t[-1]
  WHEN 'K' THEN t[:-2]::DOUBLE WHEN 'M' THEN t[:-2]::DOUBLE * 1024 WHEN 'G' THEN t[:-2]::DOUBLE * 1048576 ELSE 0 END;
CREATE MACRO tres(t, name) AS nullif(split_part(split_part(t, name, 2), ',', 1), '');

CREATE VIEW dump AS FROM read_csv(getenv('DUMP'), delim = '|', quote = '', header = true, auto_detect = false, columns = {
  JobID: TEXT, JobIDRaw: TEXT, Cluster: TEXT, "User": TEXT, "Group": TEXT, Account: TEXT, "Partition": TEXT, QOS: TEXT, State: TEXT,
  ExitCode: TEXT, Submit: TIMESTAMP, Eligible: TIMESTAMP, "Start": TEXT, "End": TIMESTAMP, Elapsed: TEXT, Timelimit: TEXT, NNodes: INT,
  AllocCPUS: INT, NTasks: INT, ReqMem: TEXT, AllocTRES: TEXT, TotalCPU: TEXT, UserCPU: TEXT, SystemCPU: TEXT, MaxRSS: TEXT, AveRSS: TEXT,
  MaxDiskRead: TEXT, MaxDiskWrite: TEXT, TRESUsageInTot: TEXT, NodeList: TEXT, JobName: TEXT});

CREATE TABLE steps AS
SELECT split_part(JobIDRaw, '.', 1)::BIGINT AS raw_id, split_part(JobIDRaw, '.', 2) AS step, State, ExitCode,
       TRY_CAST("Start" AS TIMESTAMP) AS "Start", clock(Elapsed) AS elapsed, NNodes, AllocCPUS, NTasks, clock(TotalCPU) AS cpu,
       clock(SystemCPU) AS system_cpu, kib(MaxRSS) AS max_rss, kib(tres(TRESUsageInTot, ',mem=')) AS peak, kib(MaxDiskRead) AS disk_read,
       kib(MaxDiskWrite) AS disk_write, tres(TRESUsageInTot, 'gpuutil=')::INT AS gpu_util
FROM dump WHERE NTasks IS NOT NULL;

CREATE TABLE jobs AS
WITH allocations AS (
  SELECT JobIDRaw::BIGINT AS raw_id, JobID, Cluster, "User", "Group", Account, "Partition", QOS, split_part(State, ' ', 1) AS state,
         ExitCode, Submit, Eligible, TRY_CAST("Start" AS TIMESTAMP) AS "Start", "End", clock(Elapsed) AS elapsed,
         clock(Timelimit) AS time_limit, NNodes, AllocCPUS, kib(ReqMem) AS memory, tres(AllocTRES, 'gres/gpu=')::INT AS gpus,
         tres(AllocTRES, 'billing=')::INT AS billing, clock(TotalCPU) AS cpu, clock(SystemCPU) AS system_cpu, NodeList, JobName
  FROM dump WHERE NTasks IS NULL)
FROM allocations LEFT JOIN (SELECT raw_id, max(peak) AS peak FROM steps GROUP BY 1) USING (raw_id);
