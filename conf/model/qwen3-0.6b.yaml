# Qwen/Qwen3-0.6B
defaults: [hf, _self_]
name: Qwen/Qwen3-0.6B
