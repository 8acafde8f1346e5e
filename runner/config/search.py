"""Where configs are found: the user's ./conf first, then ours."""

from collections.abc import Sequence
from pathlib import Path

from hydra.core.config_search_path import ConfigSearchPath, SearchPathQuery
from hydra.core.plugins import Plugins
from hydra.plugins.search_path_plugin import SearchPathPlugin

import runner

_PACKAGE = Path(runner.__file__).resolve().parent
# A wheel carries conf/ inside the package; a checkout has it alongside.
OURS = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def folders(extra: str | None = None) -> list[Path]:
    """In order of precedence."""
    own = [Path(name).resolve() for name in (extra, "conf") if name]
    return [*(folder for folder in own if folder.is_dir() and folder != OURS), OURS]


def options(search: Sequence[Path]) -> dict[str, dict[str, Path]]:
    """Each group's options, with the file that wins."""
    groups: dict[str, dict[str, Path]] = {}
    for folder in reversed(search):
        for file in sorted(folder.glob("*/**/*.yaml")):
            group, *rest = file.relative_to(folder).with_suffix("").parts
            if group != "hydra" and not file.name.startswith("_"):
                groups.setdefault(group, {})["/".join(rest)] = file
    return groups


class UsersFirst(SearchPathPlugin):
    """Hydra would put a user's folder after ours, where a file of the same name silently loses."""

    folders: Sequence[Path] = ()

    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        for folder in self.folders:
            search_path.prepend("user", f"file://{folder}", anchor=SearchPathQuery(provider="main"))


def register(search: Sequence[Path]) -> None:
    UsersFirst.folders = search[:-1]
    Plugins.instance().register(UsersFirst)
