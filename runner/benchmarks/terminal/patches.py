"""What a trial changed, as a patch for `git apply` that holds no secret.

A text hunk repeats the lines around and under a change, and redacting those would stop it applying. A file
whose hunks would show a secret is therefore written as one of git's binary deltas, which only points at them.
"""

import base64
import difflib
import hashlib
import os
import zlib
from collections.abc import Iterator

from runner.benchmarks.terminal.redaction import redact
from runner.sandbox.snapshot import Entry, Snapshot, changed

LARGEST_FILE, LARGEST_PATCH = 1 << 20, 16 << 20
MOST_LINES = 5000  # beyond this, difflib can take minutes


def patch(before: Snapshot, after: Snapshot) -> str:
    parts, left_out, size = [], [], 0
    for path in changed(before, after):
        old, new = (
            entry if entry and entry.kind in ("file", "link") else None
            for entry in (before.get(path), after.get(path))
        )
        if ".git" in path.split("/") or not (old or new):
            continue
        if size > LARGEST_PATCH or (new and len(new.data) > LARGEST_FILE):
            left_out.append(f"Left out, for its size: {_name('', path)}\n")
            continue
        steps = [(old, None), (None, new)] if old and new and old.kind != new.kind else [(old, new)]
        parts += [text for step in steps if (text := _file_patch(path, *step))]
        size += len(new.data) if new else 0
    return "".join([*left_out, *parts])


def _file_patch(path: str, old: Entry | None, new: Entry | None) -> str:
    header = ""
    if old and new and _mode(old) != _mode(new):
        header = f"old mode {_mode(old)}\nnew mode {_mode(new)}\n"
    elif lone := None if old and new else old or new:
        header = f"{'deleted' if old else 'new'} file mode {_mode(lone)}\n"
    source, target = old.data if old else b"", new.data if new else b""
    if source == target:
        return f"diff --git {_name('a/', path)} {_name('b/', path)}\n{header}" if header else ""
    lines = [data.decode("latin-1").split("\n") for data in (source, target)]
    old_lines, new_lines = (
        [f"{line}\n" for line in each[:-1]] + [each[-1]] * bool(each[-1]) for each in lines
    )
    pieces = list(_pieces(old_lines, new_lines))
    body = _text_hunks(old_lines, pieces)
    if body is not None:
        names = (_name(side, path) if entry else "/dev/null" for side, entry in (("a/", old), ("b/", new)))
        body = "--- {}\n+++ {}\n".format(*names) + body
    else:
        body = _binary_hunk(source, pieces, old is not None, new is not None)
    return f"diff --git {_name('a/', path)} {_name('b/', path)}\n{header}{body}" if body else ""


Piece = tuple[int, int] | str  # the offset and length of bytes to keep, or new text


def _pieces(old: list[str], new: list[str]) -> Iterator[Piece]:
    """The new file, with what the agent wrote redacted and what it left alone as it was."""
    if max(len(old), len(new)) > MOST_LINES:
        yield redact("".join(new))
        return
    offsets = [0]
    for line in old:
        offsets.append(offsets[-1] + len(line))
    for kind, old_start, old_end, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        yield (
            (offsets[old_start], offsets[old_end] - offsets[old_start])
            if kind == "equal"
            else redact("".join(new[start:end]))
        )


def _assemble(source: str, pieces: list[Piece]) -> str:
    return "".join(piece if isinstance(piece, str) else source[piece[0] : sum(piece)] for piece in pieces)


def _text_hunks(old: list[str], pieces: list[Piece]) -> str | None:
    source = "".join(old)
    *lines, last = _assemble(source, pieces).split("\n")
    new = [f"{line}\n" for line in lines] + [last] * bool(last)
    if "PRIVATE KEY" in source or (old and max(len(old), len(new)) > MOST_LINES):
        return None
    hunks = list(difflib.unified_diff(old, new))[2:]
    text = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks
    )
    try:
        shown = "".join(line[1:] for line in hunks if line[0] in " -")
        return text.encode("latin-1").decode() if "\0" not in text and redact(shown) == shown else None
    except UnicodeDecodeError:
        return None


def _binary_hunk(source: bytes, pieces: list[Piece], existed: bool, exists: bool) -> str:
    target = _assemble(source.decode("latin-1"), pieces).encode("latin-1")
    kind, data = ("delta", _delta(source, target, pieces)) if source and target else ("literal", target)
    packed = zlib.compress(data)
    rows = (packed[start : start + 52] for start in range(0, len(packed), 52))
    lines = (
        chr(64 + len(row) if len(row) <= 26 else 70 + len(row)) + base64.b85encode(row, pad=True).decode()
        for row in rows
    )
    blobs = (
        hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() if there else "0" * 40
        for content, there in ((source, existed), (target, exists))
    )
    return f"index {'..'.join(blobs)}\nGIT binary patch\n{kind} {len(data)}\n" + "\n".join(lines) + "\n\n"


def _delta(source: bytes, target: bytes, pieces: list[Piece]) -> bytes:
    """Git's pack delta: the two sizes, then instructions to copy or to insert."""
    delta = bytearray()
    for size in (len(source), len(target)):
        while size > 0x7F:
            delta.append(size & 0x7F | 0x80)
            size >>= 7
        delta.append(size)
    for piece in pieces:
        if isinstance(piece, str):
            for part in (piece[start : start + 0x7F] for start in range(0, len(piece), 0x7F)):
                delta += bytes([len(part)]) + part.encode("latin-1")
        else:
            for offset in range(piece[0], sum(piece), 0xFFFF):
                delta += (
                    b"\xff"
                    + offset.to_bytes(4, "little")
                    + min(0xFFFF, sum(piece) - offset).to_bytes(3, "little")
                )
    return bytes(delta)


def _mode(entry: Entry) -> str:
    return "120000" if entry.kind == "link" else "100755" if entry.mode & 0o100 else "100644"


def _name(side: str, path: str) -> str:
    """Quoted as git does, if it holds anything odd."""
    if path.isprintable() and not set(path) & set(' "\\'):
        return side + path
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:03o}"
        for byte in os.fsencode(path)
    )
    return f'"{side}{escaped}"'
