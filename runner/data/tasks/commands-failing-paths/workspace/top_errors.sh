#!/bin/bash
dir=$1
limit=$2

grep ' 5[0-9][0-9] ' $dir/access.log | awk '{print $7}' | uniq -c | sort -r | head -n $limit
