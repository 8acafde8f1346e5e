cat > migrator/files.py <<'EOF'
import hashlib
import re
from collections import namedtuple
from pathlib import Path

Migration = namedtuple("Migration", "version name sql checksum")


def discover(folder):
    found = []
    for path in Path(folder).iterdir():
        match = re.fullmatch(r"([0-9]+)_.+\.sql", path.name)
        if match and path.is_file():
            sql = path.read_bytes().decode("utf-8").replace("\r\n", "\n")
            found.append(Migration(int(match[1]), path.name, sql, hashlib.sha256(sql.encode()).hexdigest()))
    return sorted(found)
EOF
cat > migrator/store.py <<'EOF'
import sqlite3


def connect(path):
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute("PRAGMA foreign_keys = OFF")
    connection.execute("CREATE TABLE IF NOT EXISTS schema_history(version INTEGER PRIMARY KEY, checksum TEXT)")
    return connection


def history(connection):
    return dict(connection.execute("SELECT version, checksum FROM schema_history"))


def apply(connection, migration):
    with connection:
        connection.executescript("BEGIN;\n" + migration.sql)
        if connection.execute("PRAGMA foreign_key_check").fetchall():
            raise sqlite3.IntegrityError("a foreign key is violated")
        connection.execute("INSERT INTO schema_history VALUES (?, ?)", (migration.version, migration.checksum))
EOF
cat > migrate.py <<'EOF'
import sqlite3
import sys

from migrator import files, store


def main(database, folder):
    connection = store.connect(database)
    applied = store.history(connection)
    migrations = files.discover(folder)
    seen = set()
    for migration in migrations:
        if migration.version in seen or applied.get(migration.version, migration.checksum) != migration.checksum:
            print(f"{migration.name} has changed, or repeats a version", file=sys.stderr)
            return 2
        seen.add(migration.version)
    for migration in migrations:
        if migration.version in applied:
            continue
        try:
            store.apply(connection, migration)
        except sqlite3.Error as error:
            print(f"{migration.name}: {error}", file=sys.stderr)
            return 1
        print(f"applied {migration.name}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
EOF
