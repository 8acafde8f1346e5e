cat > carriers.py <<'PY'
from collections import namedtuple

Carrier = namedtuple("Carrier", "name fee days")
CARRIERS = {}


def register(code, name, fee, days):
    CARRIERS[code] = Carrier(name, fee, days)


register("post", "平邮", lambda grams, remote: 800 + (grams - 1) // 500 * 150, lambda remote: 7)
register("swift", "迅达", lambda grams, remote: 1800 + (grams - 1) // 1000 * 600 + (1500 if remote else 0),
         lambda remote: 3 if remote else 1)
register("cargo", "大件物流", lambda grams, remote: max(3000, grams // 1000 * 120) * (2 if remote else 1),
         lambda remote: 9 if remote else 5)
PY
cat > shipping.py <<'PY'
from carriers import CARRIERS


def fee(code, grams, remote=False):
    if grams <= 0:
        raise ValueError("重量必须大于 0")
    if code not in CARRIERS:
        raise ValueError(f"未知的快递：{code}")
    return CARRIERS[code].fee(grams, remote) + (2000 if grams > 30000 else 0)


def days(code, remote=False):
    return CARRIERS[code].days(remote) if code in CARRIERS else 7
PY
cat > checkout.py <<'PY'
import shipping
from carriers import CARRIERS


def label(code):
    return CARRIERS[code].name if code in CARRIERS else code.upper()


def options(grams, remote=False):
    return [
        {"code": code, "name": label(code), "fee": shipping.fee(code, grams, remote), "days": shipping.days(code, remote)}
        for code in CARRIERS
    ]


def cheapest(grams, remote=False):
    return min(options(grams, remote), key=lambda option: option["fee"])["code"]
PY
