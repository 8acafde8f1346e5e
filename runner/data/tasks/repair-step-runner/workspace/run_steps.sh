#!/bin/bash
set -euo pipefail
here=$(dirname "$0")
source "$here/lib/retry.sh"
source "$here/lib/select.sh"

steps=$1
logs=$2
passed=0 skipped=0 failed=0 code=0
mkdir -p "$logs"

list_steps "$steps" | while read -r name; do
    if is_skipped "$name"; then
        echo "skip $name"
        ((skipped++))
        continue
    fi
    retry "$logs/$name.log" bash "$steps/$name.sh"
    code=$?
    if ((code == 0)); then
        echo "ok $name attempts=$tries"
        ((passed++))
    else
        echo "fail $name attempts=$tries code=$code"
        ((failed++))
        break
    fi
done

echo "passed=$passed skipped=$skipped failed=$failed"
exit $code
