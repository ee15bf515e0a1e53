-- effarchive jobs --sort idle_core_hours --top 10 --format csv
SELECT JobID, state, elapsed, 100 * elapsed / time_limit AS time_eff, 100 * cpu / (elapsed * AllocCPUS) AS cpu_eff,
       100 * peak / memory AS mem_eff
FROM jobs ORDER BY elapsed * AllocCPUS - cpu DESC LIMIT 10;
