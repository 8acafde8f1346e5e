"""What a run ran on."""

import platform
from importlib.metadata import version
from typing import Any

import runner

LIBRARIES = ("hydra-core", "omegaconf", "mlflow", "numpy", "scipy")


def versions(*libraries: str) -> dict[str, str]:
    return {library: version(library) for library in libraries}


def environment() -> dict[str, Any]:
    return {
        "runner": runner.__version__,
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.release()} {platform.machine()}",
        **versions(*LIBRARIES),
    }
