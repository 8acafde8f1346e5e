cat > prune.sh <<'EOF'
#!/bin/bash
export LC_ALL=C TZ=UTC
shopt -s nullglob dotglob
dry=
if [[ $1 == --dry-run ]]; then dry=1; shift; fi
[[ $# == 3 && -d $1 && $2 =~ ^[0-9]+$ && $3 =~ ^[0-9]+$ ]] || exit 2
cd -- "$1" || exit 2
pattern='^([A-Za-z0-9 ._-]+)-([0-9]{8})T([0-9]{2})([0-9]{2})([0-9]{2})Z\.dump$'

for file in *.dump; do
    [[ -f $file && ! -L $file && $file =~ $pattern ]] || continue
    m=("${BASH_REMATCH[@]}")
    week=$(date -d "${m[2]} ${m[3]}:${m[4]}:${m[5]}" +%G%V 2>/dev/null) || continue
    good=0 held=0
    if [[ -f $file.sha256 ]]; then
        read -r stated _ < "$file.sha256"
        [[ $(sha256sum < "$file") == "$stated "* ]] && good=1
    fi
    [[ -e $file.hold ]] && held=1
    printf '%s\n' "${m[2]}${m[3]}${m[4]}${m[5]}/${m[1]}/${m[2]}/$week/$good/$held/$file"
done | sort -r | awk -F/ -v daily="$2" -v weekly="$3" '
    { keep = $6 + 0 || !($2 in has_good) }
    $5 == 1 {
        has_good[$2] = 1
        if (!day[$2, $3]++ && ++days[$2] <= daily + 0) keep = 1
        if (!week[$2, $4]++ && ++weeks[$2] <= weekly + 0) keep = 1
    }
    !keep { print $7 }
' | sort | while IFS= read -r file; do
    [[ $dry ]] || rm -f -- "$file" "$file.sha256"
    printf '%s\n' "$file"
done
EOF
