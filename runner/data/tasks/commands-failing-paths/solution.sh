cat > top_errors.sh <<'EOF'
#!/bin/bash
export LC_ALL=C
for file in "$1"/access.log*; do
    [[ -f $file && ${file##*/} =~ ^access\.log(\.[0-9]+(\.gz)?)?$ ]] && gzip -cdf -- "$file"
done | awk -F'"' '
    split($2, request, " ") == 3 && $3 ~ /^ 5[0-9][0-9] / { sub(/\?.*/, "", request[2]); count[request[2]]++ }
    END { for (path in count) print count[path], path }
' | sort -k1,1nr -k2,2 | head -n "$2"
EOF
