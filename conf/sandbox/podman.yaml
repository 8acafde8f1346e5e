# Podman containers, for tasks that bring their own image, and for macOS
defaults: [_limits, _self_]
_target_: runner.sandbox.containers.back_end.Containers
engine: podman
image: python:3.12-bookworm  # for tasks that bring none
concurrency: 4
