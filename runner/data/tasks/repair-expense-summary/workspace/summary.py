import sys
from collections import defaultdict

from expenses import read_expenses


def main(path):
    totals = defaultdict(int)
    for department, amount, state in read_expenses(path):
        if state == "已通过":
            totals[department] += amount
    for department, total in sorted(totals.items(), key=lambda item: -item[1]):
        print(f"{department}\t{total:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
