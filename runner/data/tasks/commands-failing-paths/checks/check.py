import gzip
import random
from collections import Counter

from checklib import expect, output, scratch

rng = random.Random(7)
counts = Counter()


def line(target, status, user="-", method="GET"):
    request = f"{method} {target} HTTP/1.1"
    return f'192.0.2.1 - {user} [09/Apr/2024:10:00:00 +0000] "{request}" {status} 503 "bot 500 x"\n'


def log(size):
    text = '192.0.2.2 - - [09/Apr/2024:10:00:00 +0000] "-" 500 0 "-"\n'
    for _ in range(size):
        path = rng.choice(["/a", "/a", "/a", "/a/b", "/Orders", "/x%20y", "/"])
        status = rng.choice([200, 404, 499, 500, 502, 599])
        counts[path] += status >= 500
        query = rng.choice(["", "?id=1", "?next=/a?b"])
        text += line(
            path + query, status, rng.choice(["-", "Li Wei", "J van Dam"]), rng.choice(["GET", "PUT"])
        )
    return text


def top(folder, limit):
    return output("bash", "top_errors.sh", folder, limit).splitlines()


files = {
    "access.log": log(40),
    "access.log.1": log(40),
    "access.log.2.gz": gzip.compress(log(40).encode()),
    "access.log.113.gz": gzip.compress(log(40).encode()),
}
for name in ["access.log.bak", "access.log.1.tmp", "error.log", "old/access.log"]:
    files[name] = line("/stale", 500) * 50
folder = scratch({f"web logs/{name}": text for name, text in files.items()}) / "web logs"
wanted = [f"{n} {path}" for path, n in sorted(counts.items(), key=lambda item: (-item[1], item[0])) if n]
expect(top(folder, 3), wanted[:3], "the top 3")
expect(top(folder, 50), wanted, "all paths")
ties = "".join(line(path, 500) for path in ["/b", "/Z", "/a", "/c", "/c"])
expect(top(scratch({"access.log.4": ties}), 3), ["2 /c", "1 /Z", "1 /a"], "ties, in a rotation alone")
expect(top(scratch({"access.log": line("/ok", 200)}), 3), [], "no errors")
expect(top(scratch(), 3), [], "no logs")
