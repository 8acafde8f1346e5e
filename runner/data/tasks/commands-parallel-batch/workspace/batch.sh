#!/bin/bash
jobs=$1
list=$2
shift 2

grep -v '#' "$list" | xargs -P "$jobs" -I{} sh -c "$* {}" | tee "${TMPDIR:-/tmp}/batch.out"
status=$?
if [ $status -ne 0 ]; then
    echo "FAILED $status" >&2
fi
exit $status
