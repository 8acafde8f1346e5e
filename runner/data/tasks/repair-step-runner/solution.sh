cat > lib/retry.sh <<'EOF'
# retry LOG COMMAND...: leaves the number of runs in $tries.
retry() {
    local log=$1 status=0
    shift
    tries=0
    : > "$log"
    while ((tries < ${ATTEMPTS:-3})); do
        tries=$((tries + 1))
        "$@" < /dev/null >> "$log" 2>&1 && return 0
        status=$?
        ((status == 75)) || break
    done
    return $status
}
EOF
cat > lib/select.sh <<'EOF'
list_steps() {
    find "$1" -mindepth 1 -maxdepth 1 -name '*.sh' -printf '%f\n' | LC_ALL=C sort | sed 's/\.sh$//'
}

is_skipped() {
    [[ ,${SKIP:-}, == *,"$1",* ]]
}
EOF
sed -i -E -e 's/\(\((\w+)\+\+\)\)/\1=$((\1 + 1))/' \
    -e 's/^list_steps .*/while IFS= read -r name; do/' \
    -e 's/^done$/done < <(list_steps "$steps")/' \
    -e '/^    code=/d' \
    -e 's/^    retry .*/& || code=$?/' run_steps.sh
