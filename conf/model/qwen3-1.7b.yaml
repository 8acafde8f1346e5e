# Qwen/Qwen3-1.7B
defaults: [hf, _self_]
name: Qwen/Qwen3-1.7B
