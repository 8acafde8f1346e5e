"""A tree of files in memory. Nothing from a task or an agent is ever unpacked on the host."""

import hashlib
import io
import os
import stat
import tarfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from runner.protocol import digest

MOST_ENTRIES, DEEPEST = 100_000, 100
CACHES = {"__pycache__", ".pytest_cache"}  # stale or planted bytecode would stand in for the source


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Entry:
    kind: Literal["file", "folder", "link", "special"]
    data: bytes = b""  # a link's target
    mode: int = 0o644
    modified: float = field(default=0, compare=False)


Snapshot = dict[str, Entry]


def content_hash(snapshot: Snapshot) -> str:
    return digest(
        {path: [e.kind, e.mode, hashlib.sha256(e.data).hexdigest()] for path, e in snapshot.items()}
    )


def read_tree(root: Path, most_bytes: int) -> Snapshot:
    """A folder on the host, without what differs between checkouts: times, and all of a mode but its x."""
    snapshot: Snapshot = {}
    folders = [root]
    for folder in folders:
        for path in sorted(path for path in folder.iterdir() if path.name not in CACHES):
            about, name = path.lstat(), path.relative_to(root).as_posix()
            kind = KINDS.get(stat.S_IFMT(about.st_mode), "special")
            most_bytes -= about.st_size * (kind == "file")
            if most_bytes < 0 or len(snapshot) >= MOST_ENTRIES or name.count("/") >= DEEPEST:
                raise TooLarge
            data = (
                path.read_bytes()
                if kind == "file"
                else os.fsencode(os.readlink(path))
                if kind == "link"
                else b""
            )
            snapshot[name] = Entry(kind, data, 0o755 if kind != "file" or about.st_mode & 0o100 else 0o644)
            folders += [path] * (kind == "folder")
    return snapshot


def read_folder(descriptor: int, most_bytes: int) -> Snapshot:
    """Follows no link and opens no pipe, even while someone is swapping them in."""
    snapshot: Snapshot = {}
    room = most_bytes

    def visit(folder: int, prefix: str) -> None:
        nonlocal room
        for name in sorted(set(os.listdir(folder)) - CACHES):
            if len(snapshot) >= MOST_ENTRIES or prefix.count("/") >= DEEPEST:
                raise TooLarge
            with (
                suppress(FileNotFoundError),
                _Held(os.open(name, os.O_PATH | os.O_NOFOLLOW, dir_fd=folder)) as held,
            ):
                about, data = os.fstat(held), b""
                kind = KINDS.get(stat.S_IFMT(about.st_mode), "special")
                if kind == "link":
                    data = os.fsencode(os.readlink("", dir_fd=held))
                elif kind == "file":
                    with open(_reopen(held, os.O_RDONLY), "rb") as file:
                        data = file.read(room + 1) if about.st_size <= room else b""
                    if (room := room - max(len(data), about.st_size)) < 0:
                        raise TooLarge
                snapshot[prefix + name] = Entry(kind, data, about.st_mode & 0o777, about.st_mtime)
                if kind == "folder":
                    with _Held(_reopen(held, os.O_DIRECTORY)) as inner:
                        visit(inner, f"{prefix}{name}/")

    with _Held(_reopen(descriptor, os.O_DIRECTORY)) as root:
        visit(root, "")
    return snapshot


def read_archive(stream: IO[bytes], most_bytes: int, special_too: bool = False) -> Snapshot:
    """Raises ValueError for a member that would land outside, or is no plain file, folder or link."""
    snapshot: Snapshot = {}
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            if path.is_absolute() or ".." in path.parts:
                raise ValueError(f"{member.name} would land outside the workspace")
            if (most_bytes := most_bytes - member.size) < 0 or len(snapshot) >= MOST_ENTRIES:
                raise TooLarge
            if not path.parts or CACHES & set(path.parts):
                continue
            for parent in map(str, reversed(path.parents[:-1])):
                if snapshot.setdefault(parent, Entry("folder", mode=0o755)).kind != "folder":
                    raise ValueError(f"{member.name} lies behind a link or a file")
            if len(path.parts) > DEEPEST:
                raise TooLarge
            entry = Entry("special") if special_too and member.isdev() else _entry(member, archive, snapshot)
            most_bytes -= len(entry.data) * member.islnk()
            if snapshot.get(str(path), entry).kind != entry.kind:
                raise ValueError(f"{member.name} is there twice")
            snapshot[str(path)] = entry
    return snapshot


def write_archive(snapshot: Snapshot, stream: IO[bytes]) -> None:
    types = {"file": tarfile.REGTYPE, "folder": tarfile.DIRTYPE, "link": tarfile.SYMTYPE}
    with tarfile.open(fileobj=stream, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for path, entry in sorted(snapshot.items()):
            if entry.kind in types:
                member = tarfile.TarInfo(path)
                member.type, member.mode, member.mtime = (
                    types[entry.kind],
                    entry.mode,
                    entry.modified or 1.7e9,
                )
                if entry.kind == "link":
                    member.linkname = os.fsdecode(entry.data)
                member.size = len(entry.data) if entry.kind == "file" else 0
                archive.addfile(member, io.BytesIO(entry.data))


def changed(before: Snapshot, after: Snapshot) -> list[str]:
    return sorted(path for path in before | after if before.get(path) != after.get(path))


def left_alone(before: Snapshot, after: Snapshot) -> bool:
    """Whether all that was there still holds the same, whatever was added."""
    return all(path in after and after[path].data == entry.data for path, entry in before.items())


KINDS: dict[int, Literal["file", "folder", "link", "special"]] = {
    stat.S_IFREG: "file",
    stat.S_IFDIR: "folder",
    stat.S_IFLNK: "link",
}


def _entry(member: tarfile.TarInfo, archive: tarfile.TarFile, so_far: Snapshot) -> Entry:
    mode = member.mode & 0o777
    if member.isdir():
        return Entry("folder", mode=mode, modified=member.mtime)
    if member.issym():
        return Entry("link", os.fsencode(member.linkname), 0o777, member.mtime)
    if member.islnk() and (twin := so_far.get(str(PurePosixPath(member.linkname)))):
        return twin
    if member.isfile() and (content := archive.extractfile(member)):
        return Entry("file", content.read(), mode, member.mtime)
    raise ValueError(f"{member.name} is a device, a pipe or a link to outside")


def _reopen(held: int, flags: int) -> int:
    """Through the descriptor, so it is the same file. An agent may have taken away its own right to read."""
    path, needed = f"/proc/self/fd/{held}", 0o500 if flags & os.O_DIRECTORY else 0o400
    about = os.fstat(held)
    if about.st_mode & needed != needed and about.st_uid == os.geteuid() != 0:
        os.chmod(path, about.st_mode | needed)
    return os.open(path, flags)


class _Held:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __enter__(self) -> int:
        return self._descriptor

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
