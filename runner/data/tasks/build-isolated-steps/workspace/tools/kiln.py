"""kiln 3.0"""
import fnmatch
import glob
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

config = json.loads(Path("kiln.json").read_text())
if config.get("version") != 3:
    sys.exit("kiln: unsupported configuration version")
steps, done = config["steps"], set()


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def build(name):
    if name in done:
        return
    done.add(name)
    step, files = steps[name], set()
    unknown = set(step) - {"run", "inputs", "outputs", "needs", "env", "set", "stdout"}
    if unknown or not isinstance(step["run"], list):
        sys.exit(f"kiln: {name}: invalid step {sorted(unknown)}")
    for other in step.get("needs", []):
        build(other)
        files.update(steps[other]["outputs"])
    for pattern in step.get("inputs", []):
        found = [p for p in glob.glob(pattern.removeprefix("?"), recursive=True) if os.path.isfile(p)]
        if not found and not pattern.startswith("?"):
            sys.exit(f"kiln: {name}: nothing matches {pattern}")
        files.update(found)
    allowed = ["PATH", *step.get("env", [])]
    env = {k: v for k, v in os.environ.items() if any(fnmatch.fnmatchcase(k, p) for p in allowed)}
    env.update(step.get("set", {}))
    hashes = {path: hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in files}
    key = hashlib.sha256(json.dumps([step, env, hashes], sort_keys=True).encode()).hexdigest()
    stamp = Path(".kiln", name)
    if stamp.exists() and stamp.read_text() == key and all(map(os.path.exists, step["outputs"])):
        print("cached", name)
        return
    print("run", name, flush=True)
    with tempfile.TemporaryDirectory() as room:
        for path in files:
            copy(path, Path(room, path))
        for path in step["outputs"]:
            Path(room, path).parent.mkdir(parents=True, exist_ok=True)
        result = subprocess.run(step["run"], cwd=room, env=env, stdout=subprocess.PIPE)
        if result.returncode:
            sys.exit(f"kiln: {name} failed")
        if "stdout" in step:
            Path(room, step["stdout"]).write_bytes(result.stdout)
        for path in step["outputs"]:
            copy(Path(room, path), Path(path))
    stamp.parent.mkdir(exist_ok=True)
    stamp.write_text(key)


for each in steps:
    build(each)
