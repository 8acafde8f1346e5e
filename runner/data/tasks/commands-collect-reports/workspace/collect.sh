#!/bin/bash
src=$1
dest=$2
count=0

mkdir -p $dest
find $src -path '*/node_modules' -prune -type f -name 'report*.xml' -o -name 'report*.json' | while read file; do
    cp $file $dest/
    count=$((count + 1))
done
echo "collected $count"
