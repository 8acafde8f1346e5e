"""The architectures that each path is proven on, and inputs that exercise them."""

import random

from runner.models.local.architectures import TRIE_FAMILIES
from runner.models.local.rows import Query, as_tokens

LONGROPE = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [6.0] * 4, "rope_theta": 1e4}
LLAMA3 = {"low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 16}
TRIE = [
    *((family, {"sliding_window": None} if family == "mistral" else {}) for family in sorted(TRIE_FAMILIES)),
    ("llama", {"rope_parameters": {"rope_type": "llama3", "rope_theta": 1e4, "factor": 8.0, **LLAMA3}}),
    ("qwen2", {"rope_parameters": {"rope_type": "yarn", "rope_theta": 1e4, "factor": 4.0}}),
    ("granite", {"logits_scaling": 4.0, "attention_multiplier": 0.2}),
    ("gpt2", {"scale_attn_by_inverse_layer_idx": True}),
]
PLAIN = [
    ("mistral", {"sliding_window": 8}),
    ("qwen2", {"use_sliding_window": True, "sliding_window": 8, "max_window_layers": 1}),
    ("gemma2", {"sliding_window": 8, "final_logit_softcapping": 3.0}),
    ("gemma3_text", {"sliding_window": 8}),
    ("gpt_neo", {"window_size": 8, "attention_types": [[["global", "local"], 1]]}),
    ("bloom", {}),
    ("mpt", {}),
    ("falcon", {"alibi": True}),
    ("mamba", {}),
    ("rwkv", {}),
    ("phi3", {"original_max_position_embeddings": 32, "rope_parameters": LONGROPE}),
    ("llama", {"max_position_embeddings": 32, "rope_parameters": {"rope_type": "dynamic", "factor": 4.0}}),
]


def exam():
    """Prompts that share prefixes as few-shot prompts do, most of them longer than any window above."""
    draw = random.Random(0)

    def tokens(count):
        return [draw.randrange(3, 97) for _ in range(count)]

    prompts = [header + tokens(draw.randrange(1, 25)) for header in (tokens(3), tokens(45)) for _ in range(4)]
    prompts += [prompts[-1], prompts[-1][:50], tokens(1)]
    endings = [[5], [6], [7, 8, 9], [7, 8, 10, 11]]
    return [Query(as_tokens(prompt), as_tokens(ending)) for prompt in prompts for ending in endings]
