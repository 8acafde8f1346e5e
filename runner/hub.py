"""Files from the Hugging Face hub, or from its cache when the hub is out of reach."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from runner.errors import UsageError

PATIENCE_SECONDS = 6


def download(
    repo: str, kind: str, revision: str | None, choose: Callable[[list[str]], list[str]], ways_out: str
) -> Path:
    """The snapshot folder, holding the files that `choose` picks from the repository's list."""
    import httpx2
    from huggingface_hub import HfApi, constants, errors, snapshot_download, try_to_load_from_cache

    try:
        # Downloads retry for minutes, so ask once, briefly, whether anyone is there.
        info: Any = HfApi().repo_info(repo, repo_type=kind, revision=revision, timeout=PATIENCE_SECONDS)
        files = choose([file.rfilename for file in info.siblings or []])
        cached = [try_to_load_from_cache(repo, file, revision=info.sha, repo_type=kind) for file in files]
        if files and all(isinstance(path, str) for path in cached):
            return Path(str(cached[0]).removesuffix(str(Path(files[0]))))
        return Path(snapshot_download(repo, repo_type=kind, revision=revision, allow_patterns=files))
    except errors.GatedRepoError:
        cause = "it is gated: accept its terms on the hub and set HF_TOKEN"
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        cause = f"there is no such {kind}, or it is private and HF_TOKEN is not set"
    except errors.RevisionNotFoundError:
        cause = f"it has no revision '{revision}'"
    except (httpx2.HTTPError, OSError, ValueError) as error:
        try:
            # We never fetch a whole repository, so don't ask for any file to be there; readers check.
            offline: dict[str, Any] = {"local_files_only": True, "allow_patterns": []}
            return Path(snapshot_download(repo, repo_type=kind, revision=revision, **offline))
        except errors.LocalEntryNotFoundError:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
    raise UsageError(f"Can't get '{repo}' from {constants.ENDPOINT} ({cause}).\n{ways_out}")
