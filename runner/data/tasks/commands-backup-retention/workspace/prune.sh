#!/bin/bash
action=-delete
if [ "$1" = --dry-run ]; then
    action=
    shift
fi
dir=${1:?}
days=$(($2 + 7 * $3))

find "$dir" -name '*.dump*' -mtime +$days -printf '%f\n' $action | sort
