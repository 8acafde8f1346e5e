import hashlib
import sqlite3
from contextlib import closing

from checklib import expect, require, run, scratch

database = scratch() / "app.db"


def query(sql):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def dump():
    with closing(sqlite3.connect(database)) as connection:
        return list(connection.iterdump())


def migrate(files, code, applied, blamed=""):
    done = run("python3", "migrate.py", database, scratch(files))
    wanted = code, [f"applied {name}" for name in applied]
    expect((done.returncode, done.stdout.splitlines()), wanted, f"with {list(files)}\n{done.stderr}")
    require(blamed in done.stderr, f"stderr must name {blamed}")


BASE = {
    "1_teams.sql": "CREATE TABLE teams(id INTEGER PRIMARY KEY, name TEXT);\r\n"
    "INSERT INTO teams VALUES (1, 'a;\r\n-- 队'); -- it's the first; more follow\r\n",
    "002_users.sql": "CREATE TABLE users(id INTEGER PRIMARY KEY, "
    "team REFERENCES teams(id) ON DELETE CASCADE);"
    "CREATE TABLE audit(note); /* one; two */ CREATE TRIGGER noted AFTER INSERT ON users BEGIN\n"
    "INSERT INTO audit VALUES ('in');\nINSERT INTO audit VALUES (NEW.id);\nEND;",
    "9_nothing.sql": "-- Withdrawn.",
    "10_seed.sql": "INSERT INTO users VALUES (7, 2); INSERT INTO teams VALUES (2, 'b') -- no semicolon",
    "20_rebuild.sql": "CREATE TABLE t(id INTEGER PRIMARY KEY, name TEXT NOT NULL);\n"
    "INSERT INTO t SELECT * FROM teams;\nDROP TABLE teams;\nALTER TABLE t RENAME TO teams",
}
migrate({**BASE, "scratch.sql": "bad", "3_x.sql.orig": "bad", "draft_4.sql": "bad"}, 0, BASE)
expect(query("SELECT * FROM users"), [(7, 2)], "users after the rebuild of teams")
expect(query("SELECT count(*) FROM audit"), [(2,)], "the trigger's rows")
expect(query("SELECT name FROM teams WHERE id = 2"), [("b",)], "a last statement without a semicolon")
expect(
    query("SELECT version, checksum FROM schema_history ORDER BY version"),
    [
        (int(name.split("_")[0]), hashlib.sha256(sql.replace("\r\n", "\n").encode()).hexdigest())
        for name, sql in BASE.items()
    ],
    "the history",
)

before = dump()
ALTER = "ALTER TABLE users ADD COLUMN age; INSERT INTO audit VALUES ('x');"
for bad in [
    "SELEC 1;",
    "INSERT INTO teams VALUES (1, 'z');",
    "INSERT INTO users(team) VALUES (99);",
    "DELETE FROM teams;",
]:
    migrate({**BASE, "30_age.sql": ALTER + bad, "31_next.sql": "CREATE TABLE n(x);"}, 1, [], "30_age.sql")
    expect(dump(), before, f"the database after a migration that ends in {bad}")
early = {"5_early.sql": "CREATE TABLE early(x);"}
migrate({**BASE, **early, "10_seed.sql": "SELECT 1;"}, 2, [], "10_seed.sql")
migrate({**BASE, **early, "40_twin.sql": "SELECT 1;", "040_twin.sql": "SELECT 1;"}, 2, [], "40_twin.sql")
expect(dump(), before, "the database after refused runs")

migrate({**BASE, **early, "30_age.sql": ALTER + "SELEC 1;"}, 1, early, "30_age.sql")
expect(query("SELECT count(*) FROM early"), [(0,)], "the migration before the failed one")
migrate({**BASE, **early, "30_age.sql": ALTER}, 0, ["30_age.sql"])
expect(query("SELECT id, age FROM users"), [(7, None)], "the corrected migration")
migrate({"01_renamed.sql": BASE["1_teams.sql"].replace("\r\n", "\n")}, 0, [])
