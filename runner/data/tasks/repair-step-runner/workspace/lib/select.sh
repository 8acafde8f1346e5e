list_steps() {
    ls "$1"/*.sh | xargs -n 1 basename | sed 's/.sh//'
}

is_skipped() {
    [[ $SKIP == *$1* ]]
}
