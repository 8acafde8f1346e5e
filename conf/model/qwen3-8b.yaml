# Qwen/Qwen3-8B
defaults: [hf, _self_]
name: Qwen/Qwen3-8B
