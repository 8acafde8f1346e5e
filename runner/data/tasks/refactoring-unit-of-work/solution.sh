cat > unit.py <<'PY'
from contextlib import contextmanager

_innermost = {}


class Level:
    def __init__(self, parent):
        self.parent = parent
        self.callbacks = parent.callbacks if parent else []
        self.undone = False

    def after_commit(self, callback):
        self.callbacks.append((self, callback))

    def survives(self):
        return not self.undone and (self.parent is None or self.parent.survives())


@contextmanager
def transaction(db):
    parent = _innermost.get(db)
    (db.savepoint if parent else db.begin)()
    level = _innermost[db] = Level(parent)
    try:
        yield level
        if not parent:
            db.commit()
    except BaseException:
        level.undone = True
        (db.restore if parent else db.rollback)()
        raise
    finally:
        if parent:
            db.release()
            _innermost[db] = parent
        else:
            del _innermost[db]
    if not parent:
        for owner, callback in level.callbacks:
            if owner.survives():
                callback()
PY
cat > stock.py <<'PY'
from unit import transaction


class OutOfStock(Exception):
    pass


def reserve(db, sku, count, notify):
    if count <= 0:
        raise ValueError("数量必须大于 0")
    with transaction(db) as tx:
        left = db.get(f"stock:{sku}", 0) - count
        if left < 0:
            raise OutOfStock(sku)
        db.put(f"stock:{sku}", left)
        if left < 3:
            tx.after_commit(lambda: notify(f"low {sku} {left}"))
    return left
PY
cat > orders.py <<'PY'
from contextlib import suppress
from functools import partial

import stock
from unit import transaction


class _NothingPlaced(Exception):
    pass


def place(db, items, notify):
    with transaction(db) as tx:
        number = db.get("last_order", 0) + 1
        db.put("last_order", number)
        tx.after_commit(partial(notify, f"placed {number}"))
        for sku, count in items:
            if count < 0:
                raise ValueError(f"{sku} 的数量不能为负")
            if count:
                stock.reserve(db, sku, count, notify)
    return number


def place_many(db, baskets, notify):
    numbers = []
    with suppress(_NothingPlaced), transaction(db) as tx:
        for items in baskets:
            try:
                numbers.append(place(db, items, notify))
            except stock.OutOfStock as error:
                numbers.append(None)
                db.put("rejected", db.get("rejected", 0) + 1)
                tx.after_commit(partial(notify, f"rejected {error}"))
        if not any(numbers):
            raise _NothingPlaced
    return numbers
PY
