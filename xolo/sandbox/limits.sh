# Runs first in every sandbox. A system that lacks one of these limits goes without it.
{
  ulimit -d $((2 * 1024 * 1024)) # KiB of memory for each process
  ulimit -f $((1024 * 1024))     # KiB in one file
  ulimit -u 4096                 # processes
  ulimit -c 0                    # no core dumps in the workspace
  echo 1000 >/proc/self/oom_score_adj # if memory runs out all the same, the kernel ends these first
} 2>/dev/null
