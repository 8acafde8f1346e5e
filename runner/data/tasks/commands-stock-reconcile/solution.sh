cat > reconcile.sh <<'EOF'
#!/bin/bash
export LC_ALL=C
awk '
    function key(text) { gsub(/ /, "", text); return toupper(text) }
    { sub(/\r$/, "") }
    side == "book" && FNR > 1 {
        split($0, f, "\t")
        if (f[3] == "IN") book[key(f[1])] += f[4]
        if (f[3] == "OUT") book[key(f[1])] -= f[4]
    }
    side == "count" && NF {
        n = split($0, f, ",")
        if (FNR == 1) for (i = 1; i <= n; i++) column[f[i]] = i
        else last[key(f[column["sku"]]), f[column["shelf"]]] = f[column["qty"]] + 0
    }
    END {
        for (pair in last) { split(pair, f, SUBSEP); real[f[1]] += last[pair]; book[f[1]] += 0 }
        for (sku in book) {
            d = real[sku] - book[sku]
            if (d) printf "%d,%s,%d,%d,%d\n", (d < 0 ? -d : d), sku, book[sku], real[sku], d
        }
    }
' side=book "$1" side=count "$2" | sort -t, -k1,1nr -k2,2 | cut -d, -f2-
EOF
