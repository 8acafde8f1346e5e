# Qwen/Qwen2.5-1.5B-Instruct
defaults: [hf, _self_]
name: Qwen/Qwen2.5-1.5B-Instruct
