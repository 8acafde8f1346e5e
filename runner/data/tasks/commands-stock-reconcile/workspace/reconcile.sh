#!/bin/bash
book() {
    tail -n +2 "$1" | awk '{ total[$1] += ($3 == "IN" ? $4 : -$4) } END { for (sku in total) print sku "," total[sku] }' | sort
}

counted() {
    tail -n +2 "$1" | cut -d, -f2,3 | sort -u
}

join -t, <(book "$1") <(counted "$2") | awk -F, '$2 != $3 { print $1 "," $2 "," $3 "," $3 - $2 }' | sort -t, -k4
