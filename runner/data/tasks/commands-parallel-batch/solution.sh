cat > batch.sh <<'EOF'
#!/bin/bash
[[ $# -ge 3 && $1 =~ ^0*[1-9][0-9]*$ && -f $2 ]] || exit 2
limit=$((10#$1))
items=()
while IFS= read -r line || [[ $line ]]; do
    [[ -z $line || $line == '#'* ]] || items+=("$line")
done < "$2"
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for i in "${!items[@]}"; do
    printf '%s\0' "$work/$i" "${items[i]}"
done | xargs -0 -r -n 2 -P "$limit" bash -c '
    slot=${*: -2:1}
    ("${@:1:$#-2}" "${@: -1}") < /dev/null > "$slot.out"
    echo $? > "$slot.code"
' job "$@" 2> /dev/null

status=0
for i in "${!items[@]}"; do
    cat "$work/$i.out"
    read -r code < "$work/$i.code"
    if ((code)); then
        printf 'FAILED %s %s\n' "$code" "${items[i]}" >&2
        status=1
    fi
done
exit $status
EOF
