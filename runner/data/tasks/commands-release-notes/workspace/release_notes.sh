#!/bin/bash
set -eo pipefail
cd $1
tag=$2

base=$(git tag | grep -A1 $tag | tail -n 1)
echo "# $tag (since $base)"

section() {
    echo "## $1"
    git log --format=%s --grep="$2" $base..$tag | sed 's/.*: //; s/^/- /' | sort
}

section Breaking '!'
section Features feat
section Fixes fix
