-- effarchive report --by account --where 'cpus>0' --format csv
WITH held AS (SELECT *, elapsed * AllocCPUS AS core_s FROM jobs WHERE AllocCPUS > 0)
SELECT Account, count(*) AS jobs, count(DISTINCT "User") AS users, sum(core_s) / 3600 AS core_hours,
       sum(elapsed * gpus) / 3600 AS gpu_hours, 100 * sum(cpu) / sum(core_s) AS cpu_eff,
       100 * sum(peak * elapsed) / sum(memory * elapsed) AS mem_eff, 100 * sum(elapsed) / sum(time_limit) AS time_eff,
       sum(core_s - cpu) / 3600 AS idle_core_hours
FROM held GROUP BY Account ORDER BY idle_core_hours DESC;
