"""From a checkpoint to a loaded model, on the right device and in the right dtype."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, PreTrainedConfig

from runner.errors import RunError, UsageError, some
from runner.models.local.architectures import is_causal
from runner.models.local.checkpoint import Checkpoint
from runner.models.local.ranks import processes, rank


def pick_device(name: str) -> torch.device:
    best = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    if name == "auto":
        return best
    try:
        device = torch.device(name)
    except RuntimeError:
        raise UsageError(f"model.device={name} is no device. Use auto, cpu, cuda, cuda:1 or mps.") from None
    if device.type != "cpu" and (
        device.type != best.type or (device.index or 0) >= torch.accelerator.device_count()
    ):
        raise UsageError(
            f"model.device={name} is beyond this torch ({torch.__version__}). Use model.device=auto."
        )
    return device


def pick_dtype(name: str, device: torch.device) -> str:
    """By the device alone: a checkpoint's own dtype would make two models differ in more than weights."""
    if name != "auto":
        return name
    if device.type == "cpu":
        return "float32"
    old_gpu = device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
    return "float16" if old_gpu else "bfloat16"


def try_dtype(name: str, device: torch.device) -> str:
    try:
        ones = torch.ones(8, 8, dtype=getattr(torch, name), device=device)
        (ones @ ones).sum().item()
    except (RuntimeError, TypeError):
        raise UsageError(f"{device} can't compute in {name}. Set dtype=float32.") from None
    return f"{name} works"


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return (
        f"{platform.machine()} {torch.backends.cpu.get_cpu_capability()}, {torch.get_num_threads()} threads"
    )


@contextmanager
def _explained(checkpoint: Checkpoint) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except torch.OutOfMemoryError:
        raise RunError("The weights don't fit the device. Try model.device_map=auto.") from None
    except (OSError, ValueError, RuntimeError, ImportError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        if "trust_remote_code" in str(error):
            cause = "it runs code of its own. If you trust it, set model.trust_remote_code=true."
        raise UsageError(f"Can't load the model in {checkpoint.folder}: {cause}") from None


@lru_cache(maxsize=1)
def describe(checkpoint: Checkpoint, trust_remote_code: bool) -> tuple[PreTrainedConfig, Any]:
    """The config and the tokenizer, without the weights."""
    with _explained(checkpoint):
        config = AutoConfig.from_pretrained(checkpoint.folder, trust_remote_code=trust_remote_code)
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder, trust_remote_code=trust_remote_code)
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # transformers makes up an empty one
        raise UsageError(f"{checkpoint.folder} has no tokenizer. Save it there with save_pretrained.")
    if not is_causal(config):
        raise UsageError(
            f"{checkpoint.folder} holds a {config.model_type}, which is no causal language model."
        )
    return config, tokenizer


@dataclass(frozen=True)
class Weights:
    checkpoint: Checkpoint
    dtype: str
    placement: str  # a device, or one of accelerate's device maps
    trust_remote_code: bool


def load(weights: Weights) -> transformers.PreTrainedModel:
    placement = weights.placement
    if processes() > 1 and placement != "cpu":
        placement = f"{placement}:{rank('LOCAL_RANK')}"
    if rank() and weights.checkpoint.changed():
        raise RunError(f"Process {rank()} sees other files in {weights.checkpoint.folder}. Share the folder.")
    with _explained(weights.checkpoint):
        loaded: Any = AutoModelForCausalLM.from_pretrained(
            weights.checkpoint.folder,
            dtype=getattr(torch, weights.dtype),
            device_map=placement,
            trust_remote_code=weights.trust_remote_code,
            output_loading_info=True,
        )
    model: transformers.PreTrainedModel = loaded[0]
    if missing := sorted(loaded[1]["missing_keys"]):
        raise UsageError(
            f"{weights.checkpoint.folder} lacks weights, which would be left random: {some(missing, 3)}."
        )
    return model
