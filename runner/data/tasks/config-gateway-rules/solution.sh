cat > translate.py <<'EOF'
import json
import sys
from ipaddress import ip_address, summarize_address_range

from old.decide import load, member


def sources(table, negated):
    """Membership can change only at the edges of the table's networks."""
    edges = {0, 2**32}
    for network, _ in table:
        edges.update((int(network[0]), int(network[-1]) + 1))
    edges = sorted(edges)
    for start, stop in zip(edges, edges[1:]):
        if member(table, ip_address(start)) != negated:
            yield from map(str, summarize_address_range(ip_address(start), ip_address(stop - 1)))


def rule(verb, networks, protocols, ports):
    return {"action": "allow" if verb == "pass" else "deny", "sources": networks, "protocols": protocols, "ports": ports}


default, old = load(sys.argv[1])
rules = []
for verb, _, table, negated, proto, ports in [r for r in old if r[1]] + [r for r in old[::-1] if not r[1]]:
    networks = list(sources(table, negated))
    if networks:
        rules.append(rule(verb, networks, [proto] if proto else [], [[low, high + 1] for low, high in ports]))
print(json.dumps({"rules": [*rules, rule(default, [], [], [])]}, indent=2))
EOF
