from stock import OutOfStock


def place(db, items, notify):
    messages = []
    db.begin()
    try:
        number = db.get("last_order", 0) + 1
        db.put("last_order", number)
        for sku, count in items:
            if count == 0:
                continue
            if count < 0:
                raise ValueError(f"{sku} 的数量不能为负")
            left = db.get(f"stock:{sku}", 0) - count
            if left < 0:
                raise OutOfStock(sku)
            db.put(f"stock:{sku}", left)
            if left < 3:
                messages.append(f"low {sku} {left}")
        db.commit()
    except BaseException:
        db.rollback()
        raise
    for message in [f"placed {number}"] + messages:
        notify(message)
    return number


def place_many(db, baskets, notify):
    numbers, messages = [], []
    db.begin()
    try:
        for items in baskets:
            db.savepoint()
            number = db.get("last_order", 0) + 1
            db.put("last_order", number)
            pending = [f"placed {number}"]
            for sku, count in items:
                if count < 0:
                    raise ValueError(f"{sku} 的数量不能为负")
                if not count:
                    continue
                left = db.get(f"stock:{sku}", 0) - count
                if left < 0:
                    db.restore()
                    db.put("rejected", db.get("rejected", 0) + 1)
                    number, pending = None, [f"rejected {sku}"]
                    break
                db.put(f"stock:{sku}", left)
                if left < 3:
                    pending.append(f"low {sku} {left}")
            db.release()
            numbers.append(number)
            messages += pending
        if not any(numbers):
            db.rollback()
            return numbers
        db.commit()
    except BaseException:
        db.rollback()
        raise
    for message in messages:
        notify(message)
    return numbers
