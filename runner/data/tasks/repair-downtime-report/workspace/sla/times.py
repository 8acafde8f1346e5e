from datetime import datetime


def parse_time(value):
    if isinstance(value, int):
        return datetime.fromtimestamp(value)
    return datetime.fromisoformat(value.replace("Z", "+00:00"))


def month_bounds(text):
    year, month = map(int, text.split("-"))
    return datetime(year, month, 1), datetime(year, month % 12 + 1, 1)
