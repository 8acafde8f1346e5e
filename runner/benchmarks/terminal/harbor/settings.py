"""What we understand of a task.toml. Any other key is refused by name, unless it is there to say "none"."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    ValidationError,
    model_validator,
)

from runner.benchmarks.terminal.tasks import read_text
from runner.errors import UsageError, invalid
from runner.sandbox.base import HOST, IMAGE_NAME
from runner.sandbox.proxy import ANY_HOST

MEGABYTES = {"K": 1 / 1024, "M": 1, "G": 1024}
UNSUPPORTED = {
    "steps": "tasks of several steps",
    "multi_step_reward_strategy": "tasks of several steps",
    "artifacts": "collecting artifacts",
    "collect": "collecting artifacts",
    "gpus": "accelerators",
    "gpu_types": "accelerators",
    "tpu": "accelerators",
    "mcp_servers": "MCP servers",
    "skills_dir": "skills",
    "healthcheck": "health checks",
    "environment": "a separate container for the verifier",
}


def _variables(values: dict[str, str]) -> dict[str, str]:
    """Harbor fills ${NAME} from the host, which would hand a stranger's task the user's keys."""
    settled = {}
    for name, value in values.items():
        template = re.fullmatch(r"\$\{([^}:]+)(?::-(.*))?\}", value)
        if template and template[2] is None:
            raise ValueError(f"{name} asks for the host's variable {template[1]}, and a sandbox gets none")
        settled[name] = template[2] if template else value
    return settled


def _host(text: str) -> str:
    host = text.strip().lower().rstrip(".")
    if not re.fullmatch(HOST, host := f"[{host}]" if ":" in host else host):
        raise ValueError("ranges of addresses are not supported")
    return host


Variables = Annotated[dict[Annotated[str, Field(pattern=r"^[^=\s]+$")], str], AfterValidator(_variables)]
User = Annotated[str, Field(pattern=r"^\w[\w.:-]*$")] | None


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _all_supported(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        refused = UNSUPPORTED.keys() - cls.model_fields.keys()
        for key in sorted(key for key in refused if values.get(key)):
            raise ValueError(f"{key} is not supported ({UNSUPPORTED[key]})")
        return {key: value for key, value in values.items() if key not in refused}


class _Phase(_Table):
    network_mode: Literal["no-network", "public", "allowlist"] | None = None
    allowed_hosts: list[Annotated[str, AfterValidator(_host)]] | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.allowed_hosts and self.network_mode != "allowlist":
            raise ValueError("allowed_hosts needs network_mode = 'allowlist'")
        return self

    def hosts(self, otherwise: list[str]) -> list[str]:
        asked = {"no-network": [], "public": [ANY_HOST], "allowlist": self.allowed_hosts or []}
        return asked[self.network_mode] if self.network_mode else otherwise


class Agent(_Phase):
    timeout_sec: PositiveFloat | None = None
    user: User = None


class Verifier(_Phase):
    timeout_sec: PositiveFloat = 600
    user: User = None
    env: Variables = {}
    environment_mode: Literal["shared"] = "shared"


class Environment(_Phase):
    build_timeout_sec: PositiveFloat = 600
    docker_image: str | None = Field(default=None, pattern=IMAGE_NAME)
    os: Annotated[Literal["linux"], BeforeValidator(lambda name: str(name).lower())] = "linux"
    # Harbor sets no limit where a task names none.
    cpus: float = Field(default=1, ge=0.05)
    memory_mb: int = Field(default=2048, ge=16)
    storage_mb: int = Field(default=10_240, ge=1)
    env: Variables = {}
    workdir: str | None = Field(default=None, pattern="^/")
    allow_internet: bool = True

    @model_validator(mode="before")
    @classmethod
    def _sizes_as_in_terminal_bench(cls, values: Any) -> Any:
        for key in ("memory", "storage") if isinstance(values, dict) else ():
            if key in values:
                if not (size := re.fullmatch(r"(\d+\.?\d*)([KMG])", str(values.pop(key)).strip().upper())):
                    raise ValueError(f"{key} should be a size such as '2G' or '512M'")
                megabytes = int(float(size[1]) * MEGABYTES[size[2]])
                if values.setdefault(f"{key}_mb", megabytes) != megabytes:
                    raise ValueError(f"{key} and {key}_mb disagree")
        return values


class Solution(_Table):
    env: Variables = {}


class Settings(_Table):
    agent: Agent = Agent()
    verifier: Verifier = Verifier()
    environment: Environment = Environment()
    solution: Solution = Solution()
    # These only describe the task.
    version: str | None = None
    schema_version: str | None = None
    source: str | None = None
    task: dict[str, Any] = {}
    metadata: dict[str, Any] = {}

    def hosts(self, phase: Agent | Verifier) -> list[str]:
        return phase.hosts(self.environment.hosts([ANY_HOST] * self.environment.allow_internet))


def read_toml(file: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(read_text(file)))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"Can't read {file} as TOML: {error}") from None
    except ValidationError as error:
        problem = str(invalid(error)).replace("Extra inputs are not permitted", "not supported").lstrip(": ")
        raise UsageError(f"{file}: {problem}") from None
