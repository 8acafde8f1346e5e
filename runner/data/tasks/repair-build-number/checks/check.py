from checklib import WORKSPACE, expect, output, scratch

NAMES = """
shop-0018.tar shop-0019.tar shop-admin-0400.tar shop-2-0077.tar myshop-0900.tar shop-latest.tar
shop-0500.tar.part old/shop-0600.tar cli-0010.tar cli-0017.tar core-99.tar core-0100.tar
big-9999.tar big-10000.tar edge-9999.tar app-0041.tar app-0089.tar.failed
sdk.js-0002.tar sdk-js-0050.tar zero-0000.tar
"""
NEXT = {
    "shop": "0020",
    "shop-admin": "0401",
    "shop-2": "0078",
    "cli": "0018",
    "core": "0101",
    "big": "10001",
    "edge": "10000",
    "app": "0090",
    "sdk.js": "0003",
    "zero": "0001",
    "new": "0001",
}
root = scratch({f"all builds/{name}": "x" for name in NAMES.split()})
before = sorted(root.rglob("*"))
for product, number in NEXT.items():
    printed = output("bash", WORKSPACE / "next_build.sh", "all builds", product, cwd=root)
    expect(printed, f"{product}-{number}.tar\n", product)
expect(sorted(root.rglob("*")), before, "the files")
expect(output("bash", "next_build.sh", scratch(), "web"), "web-0001.tar\n", "an empty folder")
