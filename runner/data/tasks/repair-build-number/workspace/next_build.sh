#!/bin/bash
set -euo pipefail
source "$(dirname "$0")/lib/builds.sh"

last=$(last_number "$1" "$2")
next=$((last + 1))
build_name "$2" "$next"
