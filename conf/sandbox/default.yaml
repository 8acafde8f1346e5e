# bubblewrap, with each task's own limits: by default 1 CPU, 1 GB, no network
_target_: runner.sandbox.bubblewrap.Bubblewrap
# A value here wins over the task's own; null leaves the choice to the task.
cpu: null
memory_mb: null
processes: null
disk_mb: null
timeout_seconds: null
network: null   # a list of the hosts that may be reached
defaults_for_tasks: {cpu: 1, memory_mb: 1024, processes: 128, disk_mb: 256, timeout_seconds: 900, network: []}
enforce: auto   # cgroups or watchdog; auto takes cgroups where we may make them
concurrency: 8  # trials at a time
