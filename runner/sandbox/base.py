"""What a sandbox is."""

import re
from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Protocol, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, PositiveInt

from runner.errors import UsageError
from runner.models.base import Check
from runner.sandbox.snapshot import Snapshot

WORKSPACE = "/workspace"
CHECKS = "/tests"
IMAGE_NAME = r"^[A-Za-z0-9][\w.:@/-]*$"
HOST = r"(?:(?:\*\.)?[A-Za-z0-9][\w.-]*|\[[0-9a-f:]+\])(?::(\d{1,5}))?"


def _hosts(value: Any) -> Any:
    if value is False or (
        isinstance(value, str) and value.lower() in ("none", "deny", "denied", "off", "false")
    ):
        return []
    if value is True or (
        isinstance(value, str) and value.lower() in ("true", "on", "allow", "all", "public")
    ):
        raise ValueError(
            "the network is never wholly open: list the hosts, as in [pypi.org, '*.example.com']"
        )
    hosts = value.replace(",", " ").split() if isinstance(value, str) else value
    for host in hosts if isinstance(hosts, list) else ():
        if not (match := re.fullmatch(HOST, str(host))) or int(match[1] or 0) > 65535:
            raise ValueError(f"'{host}' should be a host, such as pypi.org, *.example.com or host:8080")
    return hosts


class Limits(BaseModel):
    """None leaves a limit to whoever is asked next."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    cpu: float | None = Field(default=None, ge=0.05)
    memory_mb: int | None = Field(default=None, ge=16)
    processes: int | None = Field(default=None, ge=8)
    disk_mb: PositiveInt | None = None
    timeout_seconds: PositiveFloat | None = None
    network: Annotated[list[str] | None, BeforeValidator(_hosts)] = None

    def over(self, *others: "Limits") -> "Allowance":
        values: dict[str, Any] = {}
        for limits in reversed([self, *others]):
            values |= limits.model_dump(exclude_none=True, include=set(Limits.model_fields))
        return Allowance(**values)


@dataclass(frozen=True)
class Allowance:
    """The limits of one trial, all settled."""

    cpu: float
    memory_mb: int
    processes: int
    disk_mb: int
    timeout_seconds: float
    network: list[str]


@dataclass(frozen=True)
class Image:
    """One to pull, or to build from the Dockerfile in `context`, whose content the name then stands for."""

    name: str
    context: Path | None = None
    seconds: float = 1800
    network: bool = False  # for the build


@dataclass(frozen=True)
class Ran:
    output: str
    exit_code: int | None  # None if it was stopped
    seconds: float
    timed_out: bool = False


class SandboxError(Exception):
    """The sandbox failed before the agent could have touched it."""


class Sandbox(Protocol):
    cwd: str
    exceeded: str | None  # the limit that was broken, after which the sandbox is dead
    alive: bool

    async def ready(self) -> None:
        """Before the agent's first command, while a failure can only be ours."""
        return

    async def run(self, command: str, timeout: float) -> Ran:
        """In the one shell, whose directory and variables last."""

    async def files(self, folder: str = WORKSPACE) -> Snapshot: ...

    async def verify(self, command: str, checks: Snapshot, timeout: float) -> tuple[Ran, bool]:
        """The sandbox's last act, outside the agent's shell. Also says whether the checks were left alone."""

    async def stop(self) -> None:
        """End every process. The files can still be read."""

    def network_attempts(self) -> list[str]:
        """Those on addresses outside the allow-list."""


class BackEnd(Limits, ABC):
    """What `sandbox=` builds. The limits are the user's, which win over a task's own."""

    defaults_for_tasks: Limits
    concurrency: PositiveInt = 8

    def allowance(self, tasks_own: Limits) -> Allowance:
        return self.over(tasks_own, self.defaults_for_tasks)

    def usual_allowance(self) -> Allowance:
        return replace(self.allowance(Limits()), network=[])

    def hiding(self, *folders: Path) -> Self:
        """Keep these out of sight, even if they lie among the system's files."""
        return self

    def using(self, image: Image | None) -> Self:
        """For a task that brings its own image, or none."""
        if image:
            raise UsageError(
                f"{image.context or image.name} is an image: add sandbox=podman or sandbox=docker."
            )
        return self

    def image_digest(self) -> str | None:
        return None

    @abstractmethod
    def start(self, snapshot: Snapshot, allowance: Allowance) -> AbstractAsyncContextManager[Sandbox]: ...

    @abstractmethod
    def diagnose(self) -> Check:
        """Whether a sandbox can be had here, and if not, what to install."""

    @abstractmethod
    def environment(self) -> dict[str, Any]: ...
