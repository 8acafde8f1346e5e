import sys
from ipaddress import ip_address, ip_network
from pathlib import Path

SERVICES = {"ssh": "22", "web": "80,443", "high": "1024-"}


def statements(path):
    for line in path.read_text().splitlines():
        words = line.partition("#")[0].split()
        if words[:1] == ["include"]:
            for other in sorted(path.parent.glob(words[1])):
                yield from statements(other)
        elif words:
            yield words


def spans(text):
    for part in text.split(","):
        if part in SERVICES:
            yield from spans(SERVICES[part])
        else:
            low, dash, high = part.partition("-")
            yield int(low or 0), int(high or 65535) if dash else int(low)


def load(path):
    default, tables, rules = "pass", {"any": [(ip_network("0.0.0.0/0"), True)]}, []
    for verb, *words in statements(Path(path)):
        if verb == "default":
            default = words[0]
        elif verb == "table":
            entries = [(ip_network(w.lstrip("!"), strict=False), w[0] != "!") for w in words[1:]]
            tables.setdefault("@" + words[0], []).extend(entries)
        else:
            quick = "quick" in words
            words = [word for word in words if word != "quick"]
            options = dict(zip(words[::2], words[1::2]))
            source = options.get("from", "any")
            name = source.lstrip("!")
            if name == "any" or name[0] == "@":
                table = tables.setdefault(name, [])
            else:
                table = [(ip_network(name, strict=False), True)]
            ports = list(spans(options.get("port", "-")))
            rules.append((verb, quick, table, source[0] == "!", options.get("proto"), ports))
    return default, rules


def member(table, address):
    found = [(network.prefixlen, inside) for network, inside in table if address in network]
    return bool(found) and max(found)[1]


def decide(loaded, address, protocol, port):
    verdict, rules = loaded
    for verb, quick, table, negated, proto, ports in rules:
        if member(table, ip_address(address)) == negated or proto not in (None, protocol):
            continue
        if any(low <= port <= high for low, high in ports):
            verdict = verb
            if quick:
                break
    return "allow" if verdict == "pass" else "deny"


if __name__ == "__main__":
    print(decide(load(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4])))
