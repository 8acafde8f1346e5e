import json
import sys
from pathlib import Path

from vendor import minitpl

TEMPLATES = Path(__file__).parent / "templates"


def main(source, out):
    out.mkdir(parents=True, exist_ok=True)
    for path in sorted(source.glob("*.json")):
        page = json.loads(path.read_text())
        for kind in ("html", "txt"):
            text = (TEMPLATES / f"note.{kind}").read_text()
            (out / f"{path.stem}.{kind}").write_text(minitpl.render(text, **page))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
