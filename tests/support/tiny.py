"""Real architectures with tiny random weights."""

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from tests.support import SMOL

SHAPE = {
    "vocab_size": 97,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "max_position_embeddings": 256,
    "moe_intermediate_size": 16,
    "shared_expert_intermediate_size": 16,
    "num_experts": 4,
    "num_local_experts": 4,
    "num_experts_per_tok": 2,
    "ffn_dim": 48,
    "word_embed_proj_dim": 32,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}


def tiny_model(family, seed=0, **changes):
    defaults = AutoConfig.for_model(family)
    shape = {
        key: value
        for key, value in SHAPE.items()
        if hasattr(defaults, key) and not isinstance(getattr(type(defaults), key, None), property)
    }
    torch.manual_seed(seed)
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **shape | changes)).eval()
    with torch.no_grad():  # fresh weights are so small that any two inputs would score alike
        for parameter in model.parameters():
            if parameter.ndim > 1:
                parameter.normal_(std=0.25)
            else:  # and fresh biases and norms would hide their being left out
                parameter += torch.randn_like(parameter) * 0.1
    return model


def save_tiny(folder, seed=0, chat_template=None, family="llama", **changes):
    """A tiny model with SmolLM2's real tokenizer."""
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    tokenizer.chat_template = chat_template or tokenizer.chat_template
    tokenizer.save_pretrained(folder)
    shape = {"vocab_size": len(tokenizer), "max_position_embeddings": 4096}
    model = tiny_model(family, seed, **shape | changes)
    model.save_pretrained(folder)
    return model


@torch.no_grad()
def plain_logprob(model, context, continuation):
    """The definition: one sequence, one forward pass, no cache."""
    tokens = [*map(int, context), *map(int, continuation)]
    logprobs = model(torch.tensor([tokens[:-1]]), use_cache=False).logits[0].float().log_softmax(-1)
    return sum(
        logprobs[position - 1, tokens[position]].item() for position in range(len(context), len(tokens))
    )
