"""Docker's or Podman's command line, and the images that it holds."""

import json
import re
import secrets
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from runner.errors import UsageError
from runner.sandbox.base import Image, SandboxError

ANSWER_SECONDS = 120


@dataclass(frozen=True)
class Built:
    """An image that the engine has."""

    digest: str
    user: str
    folder: str
    entrypoint: tuple[str, ...]
    has_health_check: bool
    has_volumes: bool


@dataclass(frozen=True)
class Engine:
    program: str

    def said(self, *words: str, timeout: float = ANSWER_SECONDS) -> str:
        try:
            done = subprocess.run(
                [self.program, *words],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            raise SandboxError(f"`{self.program} {words[0]}` took more than {timeout:g} s") from None
        if done.returncode:
            raise SandboxError(
                f"`{self.program} {words[0]}` failed: {(done.stdout + done.stderr).strip()[-600:]}"
            )
        return done.stdout

    @cached_property
    def version(self) -> str | None:
        return self.said("--version").strip() if shutil.which(self.program) else None

    @property
    def is_podman(self) -> bool:
        """By its own word, since it is often installed as `docker`."""
        return "podman" in (self.version or "").lower()

    @cached_property
    def may_nest_cgroups(self) -> bool:
        """Root's Podman, without systemd, would otherwise put containers outside the runner's own limits."""
        host = json.loads(self.said("info", "--format=json"))["host"] if self.is_podman else {}
        plain = (host.get("cgroupManager"), host.get("cgroupVersion")) == ("cgroupfs", "v1")
        return plain and not host["security"]["rootless"] and not host["serviceIsRemote"]

    def network_of(self, container: str) -> str:
        """For a second one to join. Joined by name, Podman could not remove the first while that lives."""
        if not self.is_podman:
            return f"container:{container}"
        pid = self.said("container", "inspect", "--format={{.State.Pid}}", container).strip()
        return f"ns:/proc/{pid}/ns/net"

    def fetch(self, image: Image) -> Built:
        """Built or pulled, unless the engine has it."""
        try:
            return _fetch(self, image)
        except SandboxError as error:
            offline = image.context and not image.network
            hint = "\nIt was built without a network; benchmark.allow_network=true gives it one." * bool(
                offline
            )
            raise UsageError(f"There is no image for {image.context or image.name}: {error}{hint}") from None


@cache
def engine(program: str) -> Engine:
    return Engine(program)


@cache
def _fetch(engine: Engine, image: Image) -> Built:
    try:
        return _inspect(engine, image.name)
    except SandboxError:
        if image.name.startswith("localhost/") and not image.context:  # Podman's name for what is only here
            raise
    if image.context:
        flags = [] if image.network else ["--network=none"]
        flags += [f"--cgroup-parent=runner-build-{secrets.token_hex(4)}"] * engine.may_nest_cgroups
        flags += ["--format=docker", "--http-proxy=false" * (not image.network)] if engine.is_podman else []
        dockerfile, context = (str(path.resolve()) for path in (image.context / "Dockerfile", image.context))
        words = [
            "build",
            *filter(None, flags),
            "--force-rm",
            "--tag",
            image.name,
            "--file",
            dockerfile,
            context,
        ]
        engine.said(*words, timeout=image.seconds)
        return _inspect(engine, image.name)
    # Podman, unlike Docker, has no default registry.
    name = image.name if re.match(r"[^/]*[.:][^/]*/", image.name) else f"docker.io/{image.name}"
    engine.said("pull", name, timeout=image.seconds)
    return _inspect(engine, name)


def _inspect(engine: Engine, name: str) -> Built:
    [about] = json.loads(engine.said("image", "inspect", name))
    config: dict[str, Any] = about.get("Config") or {}
    health = config.get("Healthcheck") or about.get("Healthcheck") or {}
    return Built(
        digest="sha256:" + about["Id"].removeprefix("sha256:"),
        user=config.get("User") or "0",
        folder=config.get("WorkingDir") or "/",
        entrypoint=tuple(config.get("Entrypoint") or ()),
        has_health_check=health.get("Test", ["NONE"]) != ["NONE"],
        has_volumes=bool(config.get("Volumes")),
    )
