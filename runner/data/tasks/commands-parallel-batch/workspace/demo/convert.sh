#!/bin/bash
echo "start $1"
sleep "0.$((${#1} % 3))"
if [[ $1 == broken* ]]; then
    echo "cannot decode $1" >&2
    exit 255
fi
echo "done $1"
