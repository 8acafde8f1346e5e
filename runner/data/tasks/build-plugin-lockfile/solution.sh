python3 - <<'EOF'
from pathlib import Path

path = Path("lock.py")
path.write_text(path.read_text().replace('''    return verlib.best(" ".join(constraints), versions)
''', '''    specs, prefixes, previews = [], [], set()
    for word in constraints:
        text = word.lstrip("<>=!~")
        sign, version = word[: -len(text)], verlib.Version(text)
        if version.pre is not None:
            previews.add(version.release)
        if sign == "~":
            specs.append(">=" + text)
            prefixes.append(version.release[:1])
        elif not sign and text.count(".") < 2:
            prefixes.append(version.release[: text.count(".") + 1])
        else:
            specs.append(("!=" if sign == "!" else sign) + text)
    spelling = {verlib.Version(text): text for text in versions}
    candidates = [
        version
        for version in spelling
        if (version.pre is None or version.release in previews)
        and all(version.release[: len(prefix)] == prefix for prefix in prefixes)
    ]
    try:
        return spelling[verlib.Range(",".join(specs)).highest(candidates)]
    except verlib.NoMatch:
        return None
'''))
EOF
make
