cat > expenses.py <<'EOF'
import csv
import io
from decimal import Decimal
from pathlib import Path


def parse_amount(text):
    amount = Decimal(text.strip("()").replace("¥", "").replace(",", ""))
    return -amount if text.startswith("(") else amount


def read_expenses(path):
    data = Path(path).read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("gb18030")
    rows = ([cell.strip() for cell in row] for row in csv.reader(io.StringIO(text, newline="")))
    header = next(rows)
    for cells in rows:
        row = dict(zip(header, cells))
        if row.get("状态") == "已通过":
            yield row["部门"], parse_amount(row["金额"]), row["状态"]
EOF
sed -i 's/key=lambda item: -item\[1\]/key=lambda item: (-item[1], item[0])/' summary.py
