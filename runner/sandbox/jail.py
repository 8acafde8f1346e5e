"""The command line that builds a sandbox: what it sees of the host, and as whom it runs."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from runner.sandbox import proxy
from runner.sandbox.base import CHECKS, WORKSPACE, Allowance

NOBODY = 65534
WRITABLE = (WORKSPACE, "/tmp", "/dev/shm")
CHECKS_MB = 256
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
FROM_ETC = (
    "alternatives",
    "ld.so.cache",
    "ssl/certs",
    "pki/tls/certs",
    "pki/ca-trust",
    "mime.types",
    "services",
)
RESOLVER, NO_NAME_SERVER = Path(__file__).with_name("resolv.conf"), "192.0.2.1"
OWN_FILES = {
    "/etc/passwd": "agent:x:1000:1000::/tmp/home:/bin/bash\n",
    "/etc/group": "agent:x:1000:\n",
    "/etc/hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    "/etc/resolv.conf": RESOLVER.read_text(),
}
VARIABLES = {
    "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/tmp/home",
    "USER": "agent",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "TERM": "dumb",
    "PAGER": "cat",
    "PYTHONDONTWRITEBYTECODE": "1",
}


def command(
    bwrap: str,
    allowance: Allowance,
    hidden: Sequence[Path],
    files: dict[str, int],
    info: int,
    cgroups: Sequence[Path],
) -> list[str]:
    """`files` gives a descriptor that holds each of OWN_FILES."""
    words = [bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    words += ["--die-with-parent", "--new-session", "--as-pid-1", "--info-fd", str(info)]
    words += ["--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--chdir", WORKSPACE, "--clearenv"]
    for name, value in (VARIABLES | (proxy.VARIABLES if allowance.network else {})).items():
        words += ["--setenv", name, value]
    for folder in map(Path, SYSTEM):
        if folder.is_symlink():
            words += ["--symlink", str(folder.readlink()), str(folder)]
        elif folder.is_dir():
            words += ["--ro-bind", str(folder), str(folder)]
    for name in FROM_ETC:
        words += ["--ro-bind-try", f"/etc/{name}", f"/etc/{name}"]
    for path, descriptor in files.items():
        words += ["--file", str(descriptor), path]
    for folder in _among_system_files(hidden):
        words += ["--tmpfs", str(folder), "--remount-ro", str(folder)]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for path, megabytes in (dict.fromkeys(WRITABLE, allowance.disk_mb) | {CHECKS: CHECKS_MB}).items():
        words += ["--size", str(megabytes << 20), "--tmpfs", path]
    words += ["--dir", VARIABLES["HOME"], "--remount-ro", "/dev", "--remount-ro", "/", "bash", "--norc", "-s"]

    if os.geteuid() == 0:
        # Root stays root in ways that matter, such as writing /proc/sys, even inside a user namespace.
        words = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *words]
    joining = "".join(f"echo 0 >{shlex.quote(str(file))} && " for file in cgroups)
    return ["sh", "-c", f'{joining}exec "$@"', "sh", *words]


def _among_system_files(folders: Sequence[Path]) -> list[Path]:
    """Such as a project in /usr/src, or our tasks in a system-wide Python. Only the outermost need hiding."""
    system = [Path(name).resolve() for name in SYSTEM]
    inside = {
        folder
        for folder in (each.resolve() for each in folders)
        if folder.is_dir() and any(top in folder.parents for top in system)
        if not any(Path(tools).is_relative_to(folder) for tools in VARIABLES["PATH"].split(":"))
    }
    return sorted(folder for folder in inside if not inside & set(folder.parents))
