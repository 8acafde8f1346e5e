cat > kiln.json <<'EOF'
{
  "version": 3,
  "steps": {
    "catalog": {
      "run": ["python3", "scripts/catalog.py"],
      "inputs": ["scripts/catalog.py", "scripts/common.py", "?locales/**/*.json", "?overrides.json"],
      "stdout": "out/catalog.json",
      "outputs": ["out/catalog.json"]
    },
    "styles": {
      "run": ["bash", "-c", "mkdir -p styles && cd styles && python3 ../scripts/styles.py"],
      "inputs": ["scripts/styles.py", "scripts/common.py", "?styles/**/*.css"],
      "env": ["TILL_ACCENT"],
      "stdout": "out/site.css",
      "outputs": ["out/site.css"]
    },
    "banner": {
      "run": ["bash", "scripts/banner.sh"],
      "inputs": ["scripts/banner.sh", "?VERSION"],
      "needs": ["catalog"],
      "env": ["CHANNEL"],
      "set": {"PRODUCT": "till"},
      "stdout": "out/banner.txt",
      "outputs": ["out/banner.txt"]
    },
    "manifest": {
      "run": ["bash", "scripts/manifest.sh"],
      "inputs": ["scripts/manifest.sh"],
      "needs": ["catalog", "styles", "banner"],
      "outputs": ["out/manifest.txt"]
    }
  }
}
EOF
python3 tools/kiln.py
