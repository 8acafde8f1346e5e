import html
import json

from checklib import expect, output, read, scratch

PAGES = {
    "plain": {"title": "Autumn", "body": "<p>Hi</p>", "author": "Ops", "fixes": 7},
    "marks": {"title": 'Q&A <b> "x"', "body": "<i>a &amp; b</i>", "author": "R&D's <lab>", "fixes": 0},
    "absent": {"title": "None {{ body }}", "body": ""},
    "null": {"title": "Café", "body": "<hr>\n", "author": None, "fixes": None},
}
source = scratch({f"{name}.json": json.dumps(page) for name, page in PAGES.items()})
out = scratch() / "site"
output("python3", "build.py", source, out)
for name, page in PAGES.items():
    title, author = page["title"], page.get("author") or ""
    fixes = "" if page.get("fixes") is None else page["fixes"]
    expect(
        read(out / f"{name}.html"),
        f"<h1>{html.escape(title)}</h1>\n<main>{page['body']}</main>\n"
        f'<footer data-fixes="{fixes}">{html.escape(author)}</footer>\n',
        f"{name}.html",
    )
    expect(read(out / f"{name}.txt"), f"{title.upper()}\nAuthor: {author}\nFixes: {fixes}\n", f"{name}.txt")
