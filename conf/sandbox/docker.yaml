# Docker containers, for tasks that bring their own image, and for macOS
defaults: [podman, _self_]
engine: docker
