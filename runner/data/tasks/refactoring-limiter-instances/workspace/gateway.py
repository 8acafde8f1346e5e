import math

import throttle
from throttle import core


def handle(client):
    headers = {"RateLimit-Policy": f"{core.LIMIT};w={core.WINDOW}"}
    if throttle.allow(client):
        return 200, headers
    return 429, {**headers, "Retry-After": math.ceil(throttle.retry_after(client))}
