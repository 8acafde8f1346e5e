"""stitch 4.0"""
import argparse
import os
import re
import sys

parser = argparse.ArgumentParser(prog="stitch")
parser.add_argument("page")
parser.add_argument("-o", required=True)
for flag in ("-I", "-D", "-V", "--set"):
    parser.add_argument(flag, action="append", default=[])
for flag in ("--strict", "--no-local", "--dep-phony"):
    parser.add_argument(flag, action="store_true")
parser.add_argument("--depfile")
parser.add_argument("--dep-target")
args = parser.parse_args()


def lines(path):
    with open(path) as file:
        return file.read().splitlines()


def problem(message):
    print(f"stitch: {message}", file=sys.stderr)
    if args.strict:
        sys.exit(1)
    return ""


def expand(path, out):
    for line in lines(path):
        if line.startswith("@include "):
            name = line.split()[1]
            folders = ([] if args.no_local else [os.path.dirname(path)]) + args.I[::-1]
            found = [p for p in (os.path.join(f, name) for f in folders) if os.path.isfile(p)]
            if found:
                used.append(found[0])
                expand(found[0], out)
            else:
                problem(f"{path}: no fragment {name}")
        else:
            fill = lambda m: values[m[1]] if m[1] in values else problem(f"{path}: no variable {m[1]}")
            print(re.sub(r"\$\{(\w+)\}", fill, line), file=out)


pairs = args.D + [line for path in args.V for line in lines(path) if "=" in line] + args.set
values = dict(pair.split("=", 1) for pair in pairs)
used = []
with open(args.o, "w") as out:
    expand(args.page, out)
if args.depfile:
    with open(args.depfile, "w") as file:
        print(f"{args.dep_target or os.path.basename(args.o)}:", args.page, *used, file=file)
        for path in sorted(set(used)) if args.dep_phony else []:
            print(f"{path}:", file=file)
