-- effarchive jobs --columns job_id,user,account,partition,state,submit,start,end,elapsed_s,cpus,cpu_s,mem_peak_bytes,name --format csv
COPY (SELECT JobID, "User", Account, "Partition", state, Submit, "Start", "End", elapsed, AllocCPUS, cpu,
             1024 * peak AS peak_bytes, JobName FROM jobs) TO '/dev/stdout' (HEADER);
