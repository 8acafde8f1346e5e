"""What a failed request means: try again, give up on the item, or stop the run."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from runner.records import Usage


class Kind(Enum):
    # Worth another try
    RATE_LIMIT = auto()
    SERVER = auto()
    CONNECT = auto()
    DROPPED = auto()
    TIMEOUT = auto()
    NOT_THE_API = auto()
    # About this one request
    FILTERED = auto()
    TOO_LONG = auto()
    NO_TOOLS = auto()
    NO_SCHEMA = auto()
    REJECTED = auto()
    # About every request
    AUTHENTICATION = auto()
    QUOTA = auto()
    MODEL = auto()
    ADDRESS = auto()
    SETTING = auto()


RETRYABLE = {Kind.RATE_LIMIT, Kind.SERVER, Kind.CONNECT, Kind.DROPPED, Kind.TIMEOUT, Kind.NOT_THE_API}
FATAL = {Kind.AUTHENTICATION, Kind.QUOTA, Kind.MODEL, Kind.ADDRESS, Kind.SETTING}

QUOTA = r"insufficient[_ ](quota|balance)|credit balance|arrearage|billing_(error|hard_limit)|余额不足"
FILTERED = (
    r"content[_ -]?(filter|policy|management|moderation|exists risk)|data_?inspection_?failed"
    r"|inappropriate content|invalid_prompt|usage polic|was flagged|敏感|不安全"
)
UNKNOWN_MODEL = (
    r"model_not_found|(unknown|invalid|no such|unsupported) model|not a valid model|\bmodel: "
    r"|model\b.{0,120}(not (be )?found|not exist|n't exist)|pinned to|模型不存在"
)
# These come first: a prompt that only our own reply limit pushes over must not lose its examples.
SETTING = (
    r"max_(completion_)?tokens|in the completion|output tokens"
    r"|temperature|thinking|effort|(unexpected|unknown) field"
)
NO_TOOLS = (
    r"not support (tools|function)|enable-auto-tool-choice"
    r"|(tools?|function calling)( use)? (is|are) not supported"
)
TOO_LONG = r"context[_ ](length|window|size|limit)|(prompt|input) is too long|input length|too many tokens"


class Failure(Exception):
    def __init__(self, kind: Kind, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.kind = kind
        self.retry_after = retry_after
        self.billed: Usage | None = None  # a 200 without an answer may still be charged for


def from_status(status: int, body: str, headers: Mapping[str, str]) -> Failure:
    return Failure(_kind(status, body.lower()), f"HTTP {status}: {excerpt(body)}", _retry_after(headers))


def excerpt(body: str) -> str:
    return "".join(filter(str.isprintable, " ".join(body[:2000].split())))[:300] or "(no body)"


def _kind(status: int, body: str) -> Kind:
    def says(pattern: str) -> bool:
        return bool(re.search(pattern, body[:4000]))

    # DashScope words its per-minute token limit as a quota.
    if status == 402 or (400 <= status < 500 and says(QUOTA) and not says("allocated quota")):
        return Kind.QUOTA
    if status == 429:
        return Kind.RATE_LIMIT
    if status >= 500 or status in (408, 409, 425):
        return Kind.SERVER
    if status in (403, 451) and says(FILTERED):
        return Kind.FILTERED
    if status in (401, 403):
        return Kind.AUTHENTICATION
    if status < 400 or status in (404, 405, 407):
        return Kind.MODEL if status == 404 and says("model") else Kind.ADDRESS
    for pattern, kind in (
        (FILTERED, Kind.FILTERED),
        (NO_TOOLS, Kind.NO_TOOLS),
        (r"response_format|json_schema|output.config.format|structured output|output format", Kind.NO_SCHEMA),
        (SETTING, Kind.SETTING),
        (TOO_LONG, Kind.TOO_LONG),
        (UNKNOWN_MODEL, Kind.MODEL),
    ):
        if says(pattern):
            return kind
    return Kind.REJECTED


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
