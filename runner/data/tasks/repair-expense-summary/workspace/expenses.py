import csv


def parse_amount(text):
    return float(text)


def read_expenses(path):
    with open(path, encoding="utf-8") as file:
        for row in csv.DictReader(file):
            yield row["部门"], parse_amount(row["金额"]), row["状态"]
