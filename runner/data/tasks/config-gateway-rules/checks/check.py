"""Compares the two filters, which the agent may not edit, on fresh rule files."""

import json

from checklib import WORKSPACE, expect, output, require, scratch

SITES = [
    {"main": "# nothing yet\n"},
    {
        "main": "default pass\npass port web\nblock from 192.0.2.77/26 port -80\n"
        "pass from 192.0.2.65 proto udp\ndefault block\n"
    },
    {
        "main": "block port high\npass quick from 192.0.2.0/25 port 1024-2000\n"
        "block from 192.0.2.0/24 quick proto tcp\npass proto tcp port 65535,ssh\n"
    },
    {
        "main": "block from @nobody\nblock quick from !any\ntable none !192.0.2.0/24\n"
        "block from @none\nblock port 443-80\nblock from !@nobody port 0\n"
    },
    {
        "main": "default block\npass from !203.0.113.64/27 proto udp\n"
        "pass from any port 22\nblock from !192.0.2.0/24 port 22-80\n"
    },
    {
        "main": "table t 192.0.2.0/24 !192.0.2.64/26\nblock from @t\n"
        "include d/*.rules\npass from !@t port 443\ntable t !192.0.2.96/28\n",
        "d/b.rules": "block port 80,443\ninclude more/x\n",
        "d/a.rules": "pass port 80,22 # web\n"
        "table t 192.0.2.96/27 203.0.113.0/25 !203.0.113.0/25\ninclude absent/*\n",
        "d/more/x": "table t 192.0.2.100 !203.0.113.8/29\npass quick from @t proto udp port 80\n",
    },
]
COMPARE = """
import json, runpy, sys
old, new = runpy.run_path("old/decide.py"), runpy.run_path("new/decide.py")
before, after = old["load"](sys.argv[1] + "/main"), new["load"](sys.argv[1] + "/policy")
addresses = [f"192.0.2.{n}" for n in (0, 63, 64, 65, 95, 96, 100, 101, 112, 127, 128, 255)]
addresses += [f"203.0.113.{n}" for n in (0, 8, 63, 64, 95, 96, 128)] + ["0.0.0.0", "255.255.255.255"]
ports = (0, 1, 22, 23, 80, 81, 443, 1023, 1024, 2000, 2001, 65535)
cases = [(a, p, n) for a in addresses for p in ("tcp", "udp") for n in ports]
print(json.dumps([c for c in cases if old["decide"](before, *c) != new["decide"](after, *c)][:5]))
"""
for files in SITES:
    folder = scratch(files)
    policy = output("python3", WORKSPACE / "translate.py", folder / "main")
    size = sum(len(rule["sources"]) + len(rule["ports"]) for rule in json.loads(policy)["rules"])
    require(size <= 2000, f"the policy has {size} networks and port ranges")
    folder = scratch({**files, "policy": policy})
    expect(
        json.loads(output("python3", "-I", "-c", COMPARE, folder)),
        [],
        f"connections decided differently for {files}",
    )
