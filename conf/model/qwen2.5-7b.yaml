# Qwen/Qwen2.5-7B-Instruct
defaults: [hf, _self_]
name: Qwen/Qwen2.5-7B-Instruct
