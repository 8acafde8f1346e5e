# HuggingFaceTB/SmolLM2-360M-Instruct
defaults: [hf, _self_]
name: HuggingFaceTB/SmolLM2-360M-Instruct
