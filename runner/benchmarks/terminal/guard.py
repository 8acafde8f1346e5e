"""Spots dangerous commands before they run. The sandbox is the protection; this is the audit."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping

from runner.errors import UsageError
from runner.sandbox.base import WORKSPACE
from runner.sandbox.jail import VARIABLES

HEREDOC = re.compile(r"([^\n]*?)<<-?\s*\\?(['\"]?)([\w-]+)\2([^\n]*)\n(.*?)^\s*\3$", re.DOTALL | re.MULTILINE)
SHELLS = {"sh", "bash", "dash", "zsh", "eval"}
WRAPPERS = {"sudo", "env", "nohup", "time", "command", "exec", "xargs", "nice", "timeout"}
KEYWORDS = {"then", "do", "else", "if", "while", "until", "!", "{"}
TAKE_PATHS = {"rm", "find", "chmod"}
LONGEST = 2000  # characters of a simple command that the patterns see


class Guard:
    def __init__(self, patterns: Mapping[str, str]) -> None:
        try:
            self._patterns = {name: re.compile(pattern) for name, pattern in patterns.items()}
        except re.error as error:
            raise UsageError(
                f"benchmark.dangerous: {error.pattern!r} is no regular expression ({error})."
            ) from None

    def danger(self, script: str, cwd: str, workspace: str = WORKSPACE) -> str | None:
        """The patterns know the folder that the agent works in as /workspace."""
        commands = (
            re.sub(rf" {re.escape(workspace)}(?![^/ ])", f" {WORKSPACE}", " ".join(words)[:LONGEST])
            for words in simple_commands(script, cwd)
        )
        return next(
            (name for text in commands for name, found in self._patterns.items() if found.match(text)), None
        )


def simple_commands(script: str, cwd: str, depth: int = 0) -> Iterator[list[str]]:
    """What the script would run. Text that it only quotes, or writes to a file, is left out."""

    def without_body(heredoc: re.Match[str]) -> str:
        for_a_shell = re.search(r"(^|[\s;&|])(ba|da|z)?sh(\s+-\w+)*\s*$", heredoc[1])
        return heredoc[1] + heredoc[4] + (f"\n{heredoc[5]}" if for_a_shell else "")

    script = HEREDOC.sub(without_body, script) if "<<" in script else script
    earlier: list[str] = []  # the directories to go back to
    outer: list[tuple[str, list[str]]] = []  # those outside each subshell
    for words in _split(re.sub(r"(?m)(^|\s)#[^\n'\"]*$|^\s*#.*$|\\\n", " ", script)):
        if words[:1] == ["sudo"] and words[1:2] in (["-u"], ["-g"]):
            words = words[3:]
        while words and (
            words[0] in WRAPPERS | KEYWORDS or re.fullmatch(r"\w+=.*|-.*|[\d.]+[smh]?", words[0])
        ):
            words = words[1:]
        if not words:
            continue
        name, rest = posixpath.basename(words[0]), words[1:]
        if (
            name in SHELLS
            and (name == "eval" or any(re.fullmatch(r"-\w*c", word) for word in rest))
            and depth < 3
        ):
            yield from simple_commands(
                " ".join(word for word in rest if not re.fullmatch(r"-\w+", word)), cwd, depth + 1
            )
        elif name == "(":
            outer.append((cwd, [*earlier]))
        elif name == ")":
            cwd, earlier = outer.pop() if outer else (cwd, earlier)
        elif name == "popd" or words == ["cd", "-"]:
            cwd = earlier.pop() if earlier else "$OLDPWD"
        elif name in ("cd", "pushd"):
            earlier.append(cwd)
            cwd = _absolute(rest[-1] if rest else "~", cwd)
        elif name in TAKE_PATHS:
            yield [name, *_with_absolute_paths(name, rest, cwd)]
        else:
            yield [name, *rest]


def _split(script: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars=";&|()`\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        for word in lexer:
            if word and not word.strip(";&|()`\n"):
                yield words
                yield from ([mark] for mark in word if mark in "()")
                words = []
            else:
                words.append(word)
    except ValueError:  # an unclosed quote, at which the shell stops too
        pass
    yield words


def _with_absolute_paths(name: str, words: list[str], cwd: str) -> list[str]:
    if name == "find":  # after its first option come patterns, not places
        count = next((n for n, word in enumerate(words) if word.startswith("-")), len(words))
        deletes = "-delete" in words or re.search(r"-exec(dir)? rm\b", " ".join(words))
        return [*(_absolute(word, cwd) for word in words[:count] or ["."]), *["-delete"] * bool(deletes)]
    words = re.sub(r" \d*[<>]+ ?\S*", "", " " + " ".join(word.replace(" ", "_") for word in words)).split()
    operands = [n for n, word in enumerate(words) if not word.startswith("-")][name == "chmod" :]
    return [_absolute(word, cwd) if n in operands else word for n, word in enumerate(words)]


def _absolute(path: str, cwd: str) -> str:
    # The home folder itself counts as outside, though ours lies in /tmp.
    path = re.sub(r"^(~|\$HOME|\$\{HOME\})(?=/?\*?$)", "/home", path)
    path = re.sub(r"^(~|\$HOME|\$\{HOME\})(?=/)", VARIABLES["HOME"], path)
    return (
        path
        if path.startswith("$") or (cwd.startswith("$") and path[:1] != "/")
        else posixpath.normpath(posixpath.join(cwd, path))
    )
