def fee(code, grams, remote=False):
    if grams <= 0:
        raise ValueError("重量必须大于 0")
    if code == "swift":
        cents = 1800 + (grams - 1) // 1000 * 600
        if remote:
            cents += 1500
    elif code == "post":
        cents = 800 + (grams - 1) // 500 * 150
    elif code == "cargo":
        cents = max(3000, grams // 1000 * 120)
        if remote:
            cents *= 2
    else:
        raise ValueError(f"未知的快递：{code}")
    if grams > 30000:
        cents += 2000
    return cents


def days(code, remote=False):
    if code == "swift":
        return 3 if remote else 1
    if code == "cargo":
        return 9 if remote else 5
    return 7
