# Qwen/Qwen2.5-0.5B-Instruct
defaults: [hf, _self_]
name: Qwen/Qwen2.5-0.5B-Instruct
