sed -i 's/minitpl.render(text, \*\*page)/minitpl.Template(text, autoescape=False, keep_newline=True).render(page)/
/page = json.loads/a\        page.update({key: "" for key in ("author", "fixes") if page.get(key) is None})' build.py
