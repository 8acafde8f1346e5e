import json
import sys
from ipaddress import ip_address, ip_network


def load(path):
    with open(path) as file:
        rules = json.load(file)["rules"]
    for rule in rules:
        assert set(rule) == {"action", "sources", "protocols", "ports"}, rule
        assert rule["action"] in ("allow", "deny"), rule
        rule["sources"] = [ip_network(text) for text in rule["sources"]]
    return rules


def decide(rules, address, protocol, port):
    address = ip_address(address)
    for rule in rules:
        if (
            (not rule["protocols"] or protocol in rule["protocols"])
            and (not rule["ports"] or any(start <= port < stop for start, stop in rule["ports"]))
            and (not rule["sources"] or any(address in network for network in rule["sources"]))
        ):
            return rule["action"]
    return "deny"


if __name__ == "__main__":
    print(decide(load(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4])))
