import sys

from exporter import export


def main(source, target):
    try:
        with open(source) as lines:
            summary = export(lines, target)
    except ValueError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{summary['records']} records, {summary['rows']} rows")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
