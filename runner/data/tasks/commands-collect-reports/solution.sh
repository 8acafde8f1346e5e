cat > collect.sh <<'EOF'
#!/bin/bash
set -e
mkdir -p -- "$2"
dest=$(realpath -- "$2")
cd -- "$1"
count=0
while IFS= read -r -d '' file; do
    cp -p --parents -- "$file" "$dest"
    count=$((count + 1))
done < <(find . -type d \( -name node_modules -o -name vendor \) -prune -o \
    -type f ! -empty -name 'report*' \( -iname '*.xml' -o -iname '*.json' \) -print0)
echo "collected $count"
EOF
