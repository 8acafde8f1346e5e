import shipping


def label(code):
    if code == "swift":
        return "迅达"
    if code == "post":
        return "平邮"
    if code == "cargo":
        return "大件物流"
    return code.upper()


def options(grams, remote=False):
    return [
        {"code": code, "name": label(code), "fee": shipping.fee(code, grams, remote), "days": shipping.days(code, remote)}
        for code in ("post", "swift", "cargo")
    ]


def cheapest(grams, remote=False):
    return min(options(grams, remote), key=lambda option: option["fee"])["code"]
