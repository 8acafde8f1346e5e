{ printf 'import json\nimport sys\n'; cat legacy/settings.py; cat <<'EOF'


printers = load(sys.argv[1])
for printer in printers.values():
    seconds = printer.pop("timeout")
    printer["timeout_ms"] = None if seconds is None else round(seconds * 1000)
print(json.dumps({"printers": printers}, ensure_ascii=False, indent=2))
EOF
} > migrate.py
