import configparser
import json
import sys


def convert(key, value):
    if key == "duplex":
        return bool(value)
    if key == "trays":
        return value.split(",")
    return int(value) if value.isdigit() else value


parser = configparser.ConfigParser()
parser.read(sys.argv[1])
printers = {}
for title in parser.sections():
    printer = {key: convert(key, value) for key, value in parser[title].items()}
    printer["timeout_ms"] = int(float(printer.pop("timeout", 30))) * 1000
    printers[title.split()[-1]] = printer
print(json.dumps({"printers": printers}, ensure_ascii=False, indent=2))
