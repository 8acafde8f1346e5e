import json

from checklib import expect, output, require, run, scratch

CASES = [
    ("", {}),
    ("".join(f"a[{n}]=v{n}\n" for n in reversed(range(12))), {"a": [f"v{n}" for n in range(12)]}),
    (
        "s[1].id=2\ns[0].id=9\ns[0].m[0][1]=y\ns[0].m[0][0]=x\ns[0].id=1\ncodes.0=ok\ncodes.404=gone\n",
        {"s": [{"id": 1, "m": [["x", "y"]]}, {"id": 2}], "codes": {"0": "ok", "404": "gone"}},
    ),
    (
        "  ! note\\\r\na : x=y:z #1 \r\nflag\r\nb=one\\\r\n"
        "   #two\\\r\n 3\r\nc=d:\\\\\r\ne=\\u4e2d\\t\\\\n\\q\\n\r\n",
        {"a": "x=y:z #1 ", "flag": "", "b": "one#two3", "c": "d:\\", "e": "中\t\\nq\n"},
    ),
    (
        "a=007\nb=-7\nc=-0\nd=True\ne=false\nf=1.5\ng=0\nh=1_0\ni=１２\nj=5 \nk=5\\n\n",
        {
            "a": "007",
            "b": -7,
            "c": "-0",
            "d": "True",
            "e": False,
            "f": "1.5",
            "g": 0,
            "h": "1_0",
            "i": "１２",
            "j": "5 ",
            "k": "5\n",
        },
    ),
    (
        "a=${P:80}\nb=x\\t${H:http://h:1}${E:}1\nc=\\${NO} $5\nd=\\\\${YES}\n",
        {
            "a": {"$concat": [{"env": "P", "default": "80"}]},
            "b": {
                "$concat": ["x\t", {"env": "H", "default": "http://h:1"}, {"env": "E", "default": ""}, "1"]
            },
            "c": "${NO} $5",
            "d": {"$concat": ["\\", {"env": "YES"}]},
        },
    ),
]


def command(text):
    return "python3", "convert.py", scratch({"a.properties": text}) / "a.properties"


for text, wanted in CASES:
    got = json.loads(output(*command(text)))
    expect(json.dumps(got, sort_keys=True), json.dumps(wanted, sort_keys=True), text)
for text in (
    "a=1\na.b=2\n",
    "a.b=2\na=1\n",
    "a[0]=1\na.0=2\n",
    "a=${X}\na.b=1\n",
    "x.a[0]=1\nx.a[2]=1\n",
    "a[1].b=1\n",
):
    done = run(*command(text))
    expect((done.returncode, done.stdout), (2, ""), text)
    require(done.stderr.strip(), "a refusal must give its reason")
