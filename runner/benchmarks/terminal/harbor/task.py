"""A Harbor task's folder, read as it is."""

import re
import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from runner.benchmarks.terminal.harbor.settings import Agent, Settings, Verifier, read_toml
from runner.benchmarks.terminal.tasks import ENVIRONMENT, Spec, Task, image_from, read_files, read_text
from runner.errors import UsageError
from runner.protocol import digest
from runner.sandbox.base import CHECKS, Image, Limits
from runner.sandbox.snapshot import Snapshot
from runner.userfiles import validated

HARBOR_FILE = "task.toml"
SOLUTION, SOLVE, TEST = "/solution", "solve.sh", "test.sh"
PROCESSES = 4096
# Lines that mark the file for those who clean training data, and that no model is shown.
CANARY = re.compile(r"\A(?:[ \t]*(?:<!--.*canary.*-->|#.*canary.*)[ \t]*\n)+", re.IGNORECASE)
UNSUPPORTED_FILES = {
    "environment/docker-compose.y*ml": "several containers",
    "tests/**/.harborignore": "leaving files out",
    "solution/**/.harborignore": "leaving files out",
}


@dataclass(frozen=True)
class HarborTask(Task):
    settings: Settings
    solution_files: Snapshot
    granted: bool  # the network that it asks for

    @property
    def limits(self) -> Limits:
        return self.limits_of(self.settings.agent)

    def limits_of(self, phase: Agent | Verifier) -> Limits:
        return super().limits.model_copy(update={"network": self.settings.hosts(phase) * self.granted})

    def question_hash(self) -> str:
        assert self.image
        return digest([super().question_hash(), self.image.name])

    def hash(self) -> str:
        settings = self.settings.model_dump(
            include={"agent", "verifier", "environment"}, exclude_defaults=True
        )
        return digest([super().hash(), self.question_hash(), settings])


def load_harbor_task(folder: Path, network: bool) -> HarborTask:
    settings = read_toml(folder / HARBOR_FILE)
    environment, context = settings.environment, folder / ENVIRONMENT
    for pattern, what in UNSUPPORTED_FILES.items():
        for file in folder.glob(pattern):
            raise UsageError(f"{file} is not supported ({what}).")
    for needed in (
        "instruction.md",
        f"tests/{TEST}",
        *[f"{ENVIRONMENT}/Dockerfile"] * (not environment.docker_image),
    ):
        if not (folder / needed).is_file():
            raise UsageError(f"{folder / needed} is missing.")
    image = Image(environment.docker_image) if environment.docker_image else image_from(context, network)
    described = {
        key: str(settings.metadata[key]) for key in ("category", "difficulty") if settings.metadata.get(key)
    }
    values = {
        "task_id": folder.resolve().name,
        "category": "general",
        **described,
        "instruction": CANARY.sub("", read_text(folder / "instruction.md")),
        "limits": {
            "cpu": environment.cpus,
            "memory_mb": environment.memory_mb,
            "disk_mb": environment.storage_mb,
            "processes": PROCESSES,
            **({"timeout_seconds": seconds} if (seconds := settings.agent.timeout_sec) else {}),
        },
        "verify": {"command": f"{CHECKS}/{TEST}", "timeout_seconds": settings.verifier.timeout_sec},
    }
    solution = _scripts(folder / "solution", SOLVE) if (folder / "solution" / SOLVE).is_file() else {}
    return HarborTask(
        spec=validated(values, Spec, str(folder)),
        folder=folder,
        # Beside an image that is pulled, these go into the working directory.
        snapshot=read_files(context) if context.is_dir() and not (context / "Dockerfile").exists() else {},
        checks=_scripts(folder / "tests", TEST),
        # Only the oracle can know this command, which has the solution copied in.
        solution=f"{SOLUTION}/{SOLVE}  # {secrets.token_hex(8)}" if solution else None,
        image=replace(image, seconds=environment.build_timeout_sec),
        settings=settings,
        solution_files=solution,
        granted=network,
    )


def _scripts(folder: Path, first: str) -> Snapshot:
    files = read_files(folder)
    if files[first].data.partition(b"\n")[0].endswith(b"\r"):
        raise UsageError(f"{folder / first} has Windows line ends, with which it can't run. Save it with LF.")
    return files | {first: replace(files[first], mode=0o755)}
