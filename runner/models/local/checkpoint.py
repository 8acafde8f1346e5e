"""A model's files: where they are, and a hash of what they hold."""

import hashlib
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from runner import hub
from runner.errors import UsageError
from runner.protocol import digest

DESCRIPTIONS = (
    *("config.json", "adapter_config.json", "generation_config.json", "*.index.json", "*.py"),
    *("tokenizer*", "vocab*", "merges.txt", "*_tokens*.json", "*.model", "*.tiktoken", "tekken.json"),
    "chat_template.*",
)


@dataclass(frozen=True)
class Checkpoint:
    """Equal only while the files are untouched, so it is a safe key for whatever was read from them."""

    folder: Path
    commit: str | None
    stamps: tuple[tuple[str, int, int, int], ...]

    @classmethod
    def find(cls, name: str, revision: str | None) -> "Checkpoint":
        folder, commit = Path(name).expanduser(), None
        if not folder.is_dir():
            if name.startswith((".", "/", "~")) or name.count("/") > 1 or folder.exists():
                raise UsageError(f"The model '{name}' is not a folder. Give the one that holds config.json.")
            folder = _download(name, revision)
            commit = folder.name
        elif revision:
            raise UsageError(f"model.revision is for models on the hub, and '{name}' is a folder.")
        if not (folder / "config.json").is_file():
            raise UsageError(f"'{name}' has no config.json. Save the whole model (merge an adapter first).")
        return cls(folder.resolve(), commit, _stamps(folder))

    def changed(self) -> bool:
        return not self.folder.is_dir() or _stamps(self.folder) != self.stamps


@cache
def content_hash(checkpoint: Checkpoint) -> Future[str]:
    return ThreadPoolExecutor(1).submit(_hash_files, checkpoint)


def _hash_files(checkpoint: Checkpoint) -> str:
    def sha256(name: str) -> str:
        with (checkpoint.folder / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    names = [name for name, *_ in checkpoint.stamps]
    with ThreadPoolExecutor() as pool:
        return digest(dict(zip(names, pool.map(sha256, names), strict=True)))


def _model_files(names: list[str]) -> list[str]:
    """What transformers loads: not optimiser state, other formats or subfolders."""
    names = sorted(name for name in names if "/" not in name)
    weights = [name for name in names if name.endswith(".safetensors") and "consolidated" not in name]
    weights = weights or [name for name in names if fnmatch(name, "pytorch_model*.bin")]
    return weights + [name for name in names if any(fnmatch(name, pattern) for pattern in DESCRIPTIONS)]


def _stamps(folder: Path) -> tuple[tuple[str, int, int, int], ...]:
    names = _model_files([path.name for path in folder.iterdir() if path.is_file()])
    stats = ((name, (folder / name).stat()) for name in names)
    return tuple((name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats)


@cache  # so that all the jobs of a sweep get the same commit
def _download(name: str, revision: str | None) -> Path:
    ways_out = "Give a folder with model=DIR, or a mirror with HF_ENDPOINT. `list` shows the presets."
    return hub.download(name, "model", revision, _model_files, ways_out)
