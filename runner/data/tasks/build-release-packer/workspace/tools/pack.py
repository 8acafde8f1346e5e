"""pack 2.1"""
import argparse
import re
import tarfile
from pathlib import Path

WILD = {"**/": "(?:.*/)?", "/**": "/.*", "*": "[^/]*"}


def matches(pattern, name):
    parts = re.split(r"(\*\*/|/\*\*$|\*)", pattern)
    return re.fullmatch("".join(WILD.get(part, re.escape(part)) for part in parts), name)


parser = argparse.ArgumentParser(prog="pack")
create = parser.add_subparsers(dest="command", required=True).add_parser("create")
create.add_argument("--output", required=True)
create.add_argument("--prefix", default="")
create.add_argument("--exclude", action="append", default=[])
create.add_argument("--hidden", action="store_true")
create.add_argument("--compress", choices=["gz"], default="")
create.add_argument("source", type=Path)
args = parser.parse_args()

with tarfile.open(args.output, "w:" + args.compress) as archive:
    for path in sorted(args.source.rglob("*")):
        name = path.relative_to(args.source).as_posix()
        if not path.is_file() or ("/." in "/" + name and not args.hidden):
            continue
        if not any(matches(pattern, name) for pattern in args.exclude):
            archive.add(path, args.prefix + name)
