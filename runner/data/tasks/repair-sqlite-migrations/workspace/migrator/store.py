import sqlite3


def connect(path):
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("CREATE TABLE IF NOT EXISTS schema_history(version INTEGER PRIMARY KEY, checksum TEXT)")
    return connection


def history(connection):
    return dict(connection.execute("SELECT version, checksum FROM schema_history"))


def apply(connection, migration):
    with connection:
        connection.execute("INSERT INTO schema_history VALUES (?, ?)", (migration.version, migration.checksum))
        connection.executescript(migration.sql)
