import re

LONGEST = 604800


def silence(text):
    if not re.fullmatch(r"([0-9]+[smhd])+", text):
        return 0
    total = 0
    for number, unit in re.findall(r"([0-9]+)([smhd])", text):
        total += int(number) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[unit]
    return min(total, LONGEST)
