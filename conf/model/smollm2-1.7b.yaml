# HuggingFaceTB/SmolLM2-1.7B-Instruct
defaults: [hf, _self_]
name: HuggingFaceTB/SmolLM2-1.7B-Instruct
