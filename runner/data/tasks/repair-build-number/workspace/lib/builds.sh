last_number() {
    ls $1 | grep "^$2-.*\.tar$" | sed 's/.*-//; s/\.tar$//' | sort | tail -n 1
}

build_name() {
    printf '%s-%04d.tar\n' "$1" "$2"
}
