import sqlite3
import sys

from migrator import files, store


def main(database, folder):
    connection = store.connect(database)
    applied = store.history(connection)
    for migration in files.discover(folder):
        if migration.version in applied:
            if applied[migration.version] != migration.checksum:
                print(f"{migration.name} has changed", file=sys.stderr)
                return 2
            continue
        try:
            store.apply(connection, migration)
        except sqlite3.OperationalError as error:
            print(f"{migration.name}: {error}", file=sys.stderr)
            return 1
        print(f"applied {migration.name}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
