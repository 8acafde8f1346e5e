from checklib import WORKSPACE, expect, require, run, scratch

ECHO = r"""
printf '<%s>' "$@"
cat
echo noise >&2
printf '.' >> calls
case ${!#} in
    fail*) printf '\n\n'; exit "${!#:5}" ;;
    nul) printf '\0' ;;
esac
"""
# The first job ends only after the last has run, which needs the other slot to be refilled.
POOL = """
echo + >> events
if [[ $1 == first ]]; then
    for ((i = 0; i < 150; i++)); do [[ -e last.done ]] && break; sleep 0.1; done
    [[ -e last.done ]] || echo starved
else
    sleep 0.05
fi
echo "$1"
echo - >> events
: > "$1.done"
"""


def batch(limit, listing, job, *arguments):
    folder, temporary = scratch({"the list": listing, "the job.sh": job}), scratch()
    command = ["bash", WORKSPACE / "batch.sh", limit, "the list", "bash", "the job.sh", *arguments]
    done = run(*command, cwd=folder, stdin="not for the jobs\n", env={"TMPDIR": str(temporary)})
    expect(list(temporary.iterdir()), [], "temporary files")
    return (done.returncode, done.stdout, done.stderr), folder


items = ["a b", "fail 255", " padded ", "it's", '"q"', r"b\n", "$HOME", "*", "{}", "-n", "x#y", " # kept"]
items += ["fail 3", "a b", "nul", " ", "fail 127", "末行"]
tails = {"fail 255": "\n\n", "fail 3": "\n\n", "fail 127": "\n\n", "nul": "\0"}
printed = "".join(f"<two words><><{{}}><{item}>{tails.get(item, '')}" for item in items)
failures = "FAILED 255 fail 255\nFAILED 3 fail 3\nFAILED 127 fail 127\n"
for limit in [1, 4]:
    got, folder = batch(limit, "# comment\n\n" + "\n".join(items), ECHO, "two words", "", "{}")
    expect(got, (1, printed, failures), f"odd items, {limit} at a time")
    expect(len((folder / "calls").read_text()), len(items), "the number of jobs that ran")
    expect(sorted(path.name for path in folder.iterdir()), ["calls", "the job.sh", "the list"], "stray files")

listing = "first\nb\nc\nd\ne\nlast\n"
got, folder = batch(2, listing, POOL)
expect(got, (0, listing, ""), "a slow job must not hold up the other slot")
running = 0
for event in (folder / "events").read_text().split():
    running += 1 if event == "+" else -1
    require(running <= 2, "more than 2 jobs ran at once")

expect(batch(3, "# nothing\n\n", ECHO)[0], (0, "", ""), "an empty list")
for limit in [0, -1, "two"]:
    got, folder = batch(limit, "a\n", ECHO)
    expect((*got[:2], (folder / "calls").exists()), (2, "", False), f"a limit of {limit}")
for arguments in [(2, "absent", "echo"), (2, "list")]:
    done = run("bash", WORKSPACE / "batch.sh", *arguments, cwd=scratch({"list": "true\n"}))
    expect((done.returncode, done.stdout), (2, ""), f"the arguments {arguments}")
