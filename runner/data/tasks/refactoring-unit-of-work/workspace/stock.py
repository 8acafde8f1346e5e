class OutOfStock(Exception):
    pass


def reserve(db, sku, count, notify):
    if count <= 0:
        raise ValueError("数量必须大于 0")
    db.begin()
    try:
        left = db.get(f"stock:{sku}", 0) - count
        if left < 0:
            raise OutOfStock(sku)
        db.put(f"stock:{sku}", left)
        db.commit()
    except BaseException:
        db.rollback()
        raise
    if left < 3:
        notify(f"low {sku} {left}")
    return left
