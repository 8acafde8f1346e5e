cat > lib/builds.sh <<'EOF'
last_number() {
    local file name highest=0
    for file in "$1/$2"-*; do
        name=${file##*/}
        [[ -f $file && ${name#"$2"-} =~ ^([0-9]+)\.tar(\.failed)?$ ]] || continue
        if ((10#${BASH_REMATCH[1]} > highest)); then highest=$((10#${BASH_REMATCH[1]})); fi
    done
    echo "$highest"
}

build_name() {
    printf '%s-%04d.tar\n' "$1" "$2"
}
EOF
