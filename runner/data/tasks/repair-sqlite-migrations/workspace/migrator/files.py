import hashlib
from collections import namedtuple
from pathlib import Path

Migration = namedtuple("Migration", "version name sql checksum")


def discover(folder):
    for path in sorted(Path(folder).glob("*.sql")):
        sql = path.read_bytes().decode("utf-8").replace("\r\n", "\n")
        yield Migration(int(path.name.split("_")[0]), path.name, sql, hashlib.sha256(sql.encode()).hexdigest())
