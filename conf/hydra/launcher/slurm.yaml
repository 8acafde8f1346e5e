# One Slurm job for each run. Needs the `slurm` extra. Set hydra.launcher.partition= and the like.
defaults: [submitit_slurm, _self_]
timeout_min: 720
cpus_per_task: 8
mem_gb: 64
gpus_per_node: 1  # null for API models
stderr_to_stdout: true
