-- effarchive report --by array --top 20 --format csv
WITH tasks AS (SELECT *, split_part(JobID, '_', 1) AS array_id, elapsed * AllocCPUS AS core_s FROM jobs WHERE contains(JobID, '_'))
SELECT array_id, count(*) AS tasks, count(*) FILTER (state <> 'COMPLETED') AS failed_tasks, sum(core_s) / 3600 AS core_hours,
       100 * sum(cpu) / sum(core_s) AS cpu_eff, 100 * sum(peak * elapsed) / sum(memory * elapsed) AS mem_eff,
       100 * sum(elapsed) / sum(time_limit) AS time_eff, sum(core_s - cpu) / 3600 AS idle_core_hours,
       quantile_disc(elapsed, [0, 0.5, 0.95, 1]) AS run_times, quantile_disc(peak, [0, 0.5, 0.95, 1]) AS peaks
FROM tasks GROUP BY array_id ORDER BY idle_core_hours DESC LIMIT 20;
