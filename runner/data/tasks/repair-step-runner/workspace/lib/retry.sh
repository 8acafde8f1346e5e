# retry LOG COMMAND...: leaves the number of runs in $tries.
retry() {
    local log=$1 status
    shift
    tries=0
    while ((tries <= ${ATTEMPTS:-3})); do
        ((tries++))
        if $* 2>&1 > "$log"; then
            return 0
        fi
        status=$?
        ((status == 75)) || break
    done
    return $status
}
