from checklib import expect, output, run, scratch

repo = scratch({"my repo/notes.txt": "x"}) / "my repo"


def git(*words):
    return output("git", "-c", "user.name=Check", "-c", "user.email=check", *words, cwd=repo)


def commit(*messages):
    for message in messages:
        git("commit", "-q", "--allow-empty", "-m", message)


git("init", "-q")
git("checkout", "-q", "-b", "trunk")
commit("feat: start", "docs: explain the fix")
git("tag", "v3.2.0")
commit("fix(db): close cursors")
git("tag", "-a", "v3.9.0", "-m", "Release")
git("checkout", "-q", "-b", "maintenance")
commit("fix: backport")
git("tag", "v3.9.1")
git("checkout", "-q", "-b", "topic", "trunk")
commit("fix: retry", r"fix: escape \n and 100%s in *", "feat(ui): Zoom (beta): now on!")
git("checkout", "-q", "trunk")
commit("fix: retry", "chore(api)!: drop v0", "feat!: new config", "fixup: nothing", "feature: nothing")
git("merge", "-q", "--no-ff", "topic", "-m", "feat: merge the topic")
git("tag", "v3.10.0-rc1")
git("tag", "v3.9.5-rc1")
commit("docs: tidy\n\nfix: only in the body", "feat: add x", "feat: Warn!: loudly", 'Revert "feat: y"')
git("tag", "deployed")
commit("fix: parse a: b")
git("tag", "-a", "v3.10.0", "-m", "Release")
git("tag", "v4.0.0")
commit("feat: unreleased")
git("branch", "v9.9.9")

NOTES = {
    "v3.2.0": ["# v3.2.0 (first release)", "## Features", "- start"],
    "v3.9.0": ["# v3.9.0 (since v3.2.0)", "## Fixes", "- db: close cursors"],
    "v3.9.1": ["# v3.9.1 (since v3.9.0)", "## Fixes", "- backport"],
    "v3.10.0": [
        "# v3.10.0 (since v3.9.0)",
        "## Breaking",
        "- api: drop v0",
        "- new config",
        "## Features",
        "- Warn!: loudly",
        "- add x",
        "- ui: Zoom (beta): now on!",
        "## Fixes",
        r"- escape \n and 100%s in *",
        "- parse a: b",
        "- retry",
    ],
    "v4.0.0": ["# v4.0.0 (since v3.10.0)"],
}
before = git("show-ref", "--head"), git("status", "--short", "--branch")
for tag, lines in NOTES.items():
    expect(output("bash", "release_notes.sh", repo, tag).splitlines(), lines, f"the notes for {tag}")
for tag in ["v3.3.0", "v9.9.9"]:
    done = run("bash", "release_notes.sh", repo, tag)
    expect((done.returncode, done.stdout), (2, ""), f"there is no tag {tag}")
expect((git("show-ref", "--head"), git("status", "--short", "--branch")), before, "the repository")
