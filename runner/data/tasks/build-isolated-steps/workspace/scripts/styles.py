from common import files, setting, text

for path in files(".", ".css"):
    print(f"/* {path} */")
    print(text(path).replace("ACCENT", setting("accent", "teal")), end="")
