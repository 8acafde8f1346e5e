"""Imports transformers without the large packages that it takes in only because they are installed."""

import importlib
import sys
from functools import cache

UNUSED = ("scipy", "sklearn", "boto3")  # for object detection, assisted generation and SageMaker


@cache
def import_transformers() -> None:
    hidden = [name for name in UNUSED if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module("transformers.modeling_utils")
    finally:
        for name in hidden:
            del sys.modules[name]
