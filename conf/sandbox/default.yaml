# bubblewrap, with each task's own limits: by default 1 CPU, 1 GB, no network
defaults: [_limits, _self_]
_target_: runner.sandbox.bubblewrap.Bubblewrap
enforce: auto  # cgroups or watchdog; auto takes cgroups where we may make them
