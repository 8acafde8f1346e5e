import hashlib
import json
import shutil

from checklib import WORKSPACE, expect, output, read, scratch

work = scratch()
shutil.copytree(WORKSPACE, work, dirs_exist_ok=True)
for folder in ("out", ".kiln"):
    shutil.rmtree(work / folder, ignore_errors=True)
(work / "overrides.json").unlink(missing_ok=True)
catalog = {"zh:pay": "付款", "zh:cancel": "取消", "shop/north/en:pay": "Pay"}
env = {}


def write(name, text):
    (work / name).parent.mkdir(parents=True, exist_ok=True)
    (work / name).write_text(text)


def build(what, ran):
    noise = {"JOB_ID": what, "TILL_JOB": what, "PRODUCT": what}
    lines = output("python3", "tools/kiln.py", cwd=work, env={**env, **noise}).splitlines()
    accent, listing = env.get("TILL_ACCENT", "teal"), json.dumps(catalog, sort_keys=True) + "\n"
    version = read(work / "VERSION").strip()
    wanted = {
        "banner.txt": f"till {version} {env.get('CHANNEL', 'stable')} {len(listing)}\n",
        "catalog.json": listing,
        "site.css": f"/* ./base.css */\nbody {{ color: {accent}; }}\n/* ./ui/x/key.css */\nb {{}}\n",
    }
    wanted["manifest.txt"] = "".join(
        f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in wanted.items()
    )
    for name, text in wanted.items():
        expect(read(work / "out" / name), text, f"{what}: {name}")
    steps = {line[4:] for line in lines if line.startswith("run ")}
    expect(
        steps & {"catalog", "styles", "banner", "manifest"}, set(ran.split()), f"{what}: the steps that ran"
    )


write("locales/shop/north/en.json", '{"pay": "Pay"}')
write("styles/ui/x/key.css", "b {}\n")
build("the first build", "catalog styles banner manifest")
write("locales/NOTES.md", "edited\n")
write("styles/NOTES.md", "new\n")
build("unrelated files", "")
write("overrides.json", '{"zh:pay": "Go"}')
catalog["zh:pay"] = "Go"
build("added overrides", "catalog banner manifest")
env["TILL_ACCENT"] = "navy"
build("an accent", "styles manifest")
env["CHANNEL"] = "beta"
build("a channel", "banner manifest")
write("VERSION", "7.0.1\n")
build("a version", "banner manifest")
write("scripts/styles.py", read(work / "scripts/styles.py") + "\n")
build("an edited script with the same output", "styles")
(work / "overrides.json").unlink()
catalog["zh:pay"] = "付款"
build("removed overrides", "catalog banner manifest")
