cd out
for name in banner.txt catalog.json site.css; do
  if [ -f "$name" ]; then sha256sum "$name"; fi
done > manifest.txt
