# One Ray task for each run, on the cluster at RAY_ADDRESS or else on this machine. Needs the `ray` extra.
_target_: hydra_plugins.hydra_ray_launcher.ray_launcher.RayLauncher
ray:
  init:
    address: null
    include_dashboard: false
    object_store_memory: null  # the launcher's own figure is refused by a running cluster
    logging_level: error
    runtime_env:
      env_vars:  # a cluster's workers don't inherit ours
        MLFLOW_TRACKING_URI: ${oc.env:MLFLOW_TRACKING_URI,''}
        RUNNER_DATA: ${oc.env:RUNNER_DATA,''}
  remote:
    num_cpus: 1
    num_gpus: 0
    max_calls: 1  # a new process for each run, so that a model's memory is given back
