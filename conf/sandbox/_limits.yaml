# A value here wins over the task's own; null leaves the choice to the task.
cpu: null
memory_mb: null
processes: null
disk_mb: null
timeout_seconds: null
network: null   # a list of the hosts that may be reached
defaults_for_tasks: {cpu: 1, memory_mb: 1024, processes: 128, disk_mb: 256, timeout_seconds: 900, network: []}
concurrency: 8  # trials at a time
