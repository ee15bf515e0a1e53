-- effarchive hist cpu_eff --weight core_hours --format csv
SELECT floor(10 * cpu / (elapsed * AllocCPUS)) AS tenth, count(*) AS jobs, sum(elapsed * AllocCPUS) / 3600 AS core_hours
FROM jobs WHERE elapsed > 0 GROUP BY tenth ORDER BY tenth;
