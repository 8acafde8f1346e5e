"""Which models the trie is exact for. Whatever isn't known to be takes the plain path."""

from transformers import PreTrainedConfig, PreTrainedModel

# In these, tokens meet only in ordinary causal attention. The tests prove each against a plain pass.
TRIE_FAMILIES = frozenset(
    {
        "cohere",
        "gemma",
        "glm",
        "glm4",
        "gpt2",
        "gpt_neox",
        "granite",
        "llama",
        "mistral",
        "mixtral",
        "olmo",
        "olmo2",
        "opt",
        "phi",
        "phi3",
        "qwen2",
        "qwen2_moe",
        "qwen3",
        "qwen3_moe",
        "smollm3",
        "stablelm",
        "starcoder2",
    }
)
# These are proven to generate in padded batches. A recurrent layer would read the padding.
MASKING_FAMILIES = TRIE_FAMILIES | {"bloom", "falcon", "gemma2", "gemma3_text", "gpt_neo", "mpt"}
FIXED_ROPE = frozenset({"default", "linear", "llama3", "yarn"})
CONTEXT_KEYS = ("max_position_embeddings", "n_positions", "max_seq_len", "seq_length", "n_ctx")


def obstacle(model: PreTrainedModel) -> str | None:
    """Why this model can't take the trie."""
    config = model.config
    if is_remote(model):
        return "remote code"
    if rope_types(config) - FIXED_ROPE:
        return "length-dependent RoPE"
    if getattr(config, "sliding_window", None):
        return "sliding window"
    if config.model_type not in TRIE_FAMILIES:
        return f"not proven for {config.model_type}"
    return None


def is_causal(config: PreTrainedConfig) -> bool:
    """A model that looks ahead would see the very tokens that it is scored on."""
    text = config.get_text_config()
    return getattr(text, "is_causal", True) and not (
        config.is_encoder_decoder
        or any("MaskedLM" in name for name in config.architectures or [])
        or getattr(text, "use_bidirectional_attention", None) in (True, "all")
        or config.model_type == "cpmant"
    )


def padding_is_harmless(model: PreTrainedModel) -> bool:
    """Padding on the right is invisible to a causal model, unless it looks at the length."""
    return not is_remote(model) and rope_types(model.config) <= FIXED_ROPE


def is_remote(model: PreTrainedModel) -> bool:
    return not type(model).__module__.startswith("transformers.models.")


def rope_types(config: PreTrainedConfig) -> set[str]:
    rope = getattr(config.get_text_config(), "rope_parameters", None) or {}
    by_layer = [value for value in rope.values() if isinstance(value, dict)]
    return {parameters.get("rope_type", "default") for parameters in by_layer or [rope]}


def context_length(config: PreTrainedConfig) -> int | None:
    lengths = (getattr(config.get_text_config(), key, None) for key in CONTEXT_KEYS)
    return next((length for length in lengths if length and length > 0), None)
