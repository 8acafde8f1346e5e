import re


class JobError(Exception):
    pass


def timeout(job):
    match = re.fullmatch(r"([0-9]+)([smh])", job["timeout"].strip().lower())
    if not match:
        raise JobError(f"{job['name']}: cannot read the timeout")
    seconds = int(match[1])
    if match[2] == "m":
        seconds *= 60
    elif match[2] == "h":
        seconds *= 3600
    if seconds == 0:
        raise JobError(f"{job['name']}: the timeout must be positive")
    return seconds
