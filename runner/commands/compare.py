"""Is the first run ahead of the others? Pairs them by item, and says how sure that is."""

import json

from runner.analysis.comparison import compare
from runner.commands.arguments import find_run, parser_for
from runner.errors import Exit
from runner.report import comparing


def main(argv: list[str]) -> int:
    parser = parser_for("compare", __doc__)
    parser.add_argument("first", metavar="RUN", help="a run folder or an MLflow run id")
    parser.add_argument("others", metavar="RUN", nargs="+")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true")
    form.add_argument("--markdown", action="store_true", help="for a pull request")
    parser.add_argument(
        "--insist", action="store_true", help="even if the runs are unfinished or not comparable"
    )
    options = parser.parse_intermixed_args(argv)
    first, *others = (find_run(run, options.outputs).read() for run in [options.first, *options.others])
    comparisons = [compare(first, other, insist=options.insist, opponents=len(others)) for other in others]
    if options.json:
        found = list(map(comparing.as_json, comparisons))
        print(json.dumps(found[0] | {"others": found[1:]}, indent=2))
    elif options.markdown:
        print("\n---\n\n".join(map(comparing.as_markdown, comparisons)), end="")
    else:
        for comparison in comparisons:
            comparing.show(comparison)
    return Exit.DONE
