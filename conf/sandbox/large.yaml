# 4 CPUs, 8 GB and an hour, whatever the task asks
defaults: [default, _self_]
cpu: 4
memory_mb: 8192
processes: 1024
disk_mb: 2048
timeout_seconds: 3600
concurrency: 2
