# Half a CPU, 256 MB and five minutes, whatever the task asks
defaults: [default, _self_]
cpu: 0.5
memory_mb: 256
processes: 64
disk_mb: 64
timeout_seconds: 300
