cat > release_notes.sh <<'EOF'
#!/bin/bash
export LC_ALL=C
cd -- "$1" || exit 2
tag=$2
git show-ref --quiet --verify "refs/tags/$tag" || exit 2
base=$(git tag --merged "refs/tags/$tag" | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' | sort -V |
    awk -v tag="$tag" '$0 == tag { print previous } { previous = $0 }')
if [[ $base ]]; then echo "# $tag (since $base)"; else echo "# $tag (first release)"; fi

section() {
    local entries
    entries=$(git log --no-merges --format=%s "${base:+refs/tags/$base..}refs/tags/$tag" -- |
        sed -nE "s/^$2\(([^)]+)\)$3: /- \1: /p; t; s/^$2$3: /- /p" | sort -u)
    [[ -z $entries ]] || printf '## %s\n%s\n' "$1" "$entries"
}

section Breaking '[a-z]+' '!'
section Features feat ''
section Fixes fix ''
EOF
