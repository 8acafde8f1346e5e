import configparser


def load(path):
    parser = configparser.ConfigParser(interpolation=None, default_section="common", inline_comment_prefixes=(";",))
    parser.read(path, encoding="utf-8-sig")
    printers = {}
    for title in parser.sections():
        if not title.startswith("printer "):
            continue
        section = parser[title]
        printers[title[len("printer ") :].strip()] = {
            "store": section.get("store", ""),
            "footer": section.get("footer", ""),
            "duplex": section.getboolean("duplex", True),
            "copies": section.getint("copies", 1),
            "timeout": section.getfloat("timeout", 30) or None,  # 秒
            "trays": section.get("trays", "main").replace(",", " ").split(),
        }
    return printers
