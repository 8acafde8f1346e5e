"""A Podman store of the tests' own, with an image made of this machine's programs, so nothing is pulled."""

import re
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

IMAGE = "localhost/runner-tests:1"
PACKAGES = ("bash", "dash", "coreutils", "findutils", "grep", "sed", "tar", "gzip", "diffutils", "make")
PROGRAMS = ("python3", "git", "getent", "awk", "unshare", "setsid")
SETTINGS = """\
[containers]
default_ulimits = []
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
tmp_dir = "{folder}/tmp"
"""
STORAGE = """\
[storage]
driver = "overlay"
graphroot = "{folder}/images"
runroot = "{folder}/run"
[storage.options.overlay]
skip_mount_home = "true"
"""


def set_up(folder, environment):
    """Points Podman at `folder`, where the first to come makes the image."""
    folder.mkdir(exist_ok=True)
    environment.setenv("CONTAINERS_CONF", str(folder / "containers.conf"))
    environment.setenv("CONTAINERS_STORAGE_CONF", str(folder / "storage.conf"))
    with FileLock(folder / "lock"):
        if not (folder / "made").exists():
            (folder / "containers.conf").write_text(SETTINGS.format(folder=folder))
            (folder / "storage.conf").write_text(STORAGE.format(folder=folder))
            _copy_programs(folder / "root")
            said("sh", "-c", f'tar -C "$0" -c . | podman import - {IMAGE}', folder / "root")
            shutil.rmtree(folder / "root")
            (folder / "made").touch()


def said(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


def _copy_programs(root):
    for folder in ("usr/bin", "usr/sbin", "usr/lib", "usr/lib64", "usr/local/bin", "etc", "tmp", "root"):
        (root / folder).mkdir(parents=True)
    (root / "tmp").chmod(0o1777)
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / name).symlink_to(f"usr/{name}")
    (root / "etc/passwd").write_text("root:x:0:0::/root:/bin/bash\nworker:x:1234:1234::/tmp:/bin/bash\n")
    (root / "etc/group").write_text("root:x:0:\nworker:x:1234:\n")
    library = Path(said("/usr/bin/python3", "-c", "import os; print(os.__file__)").strip()).parent
    unwanted = shutil.ignore_patterns("test", "config-*", "idlelib", "tkinter", "sitecustomize*")
    shutil.copytree(library, root / library.relative_to("/"), symlinks=True, ignore=unwanted)
    programs = re.findall(r"(?m)^(?:/usr)?/bin/.+", said("dpkg", "--listfiles", *PACKAGES))
    programs += [f"/usr/bin/{name}" for name in PROGRAMS]
    linked = subprocess.run(["ldd", *programs, *library.glob("lib-dynload/*.so")], capture_output=True)
    for file in {*programs, *re.findall(r"(/\S+) \(0x", linked.stdout.decode())}:
        (root / file[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, root / file[1:])
