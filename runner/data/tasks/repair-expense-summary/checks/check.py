from checklib import expect, output, scratch


def summary(data):
    return output("python3", "summary.py", scratch({"export.csv": data}) / "export.csv")


NEW = """状态 ,备注, 金额 ,部门
已通过,"第一行
已通过,x,5,假部门","¥1,234,567.89",采购
 已通过 ,,"(¥1,200.50)", 采购
未通过,,¥99.00,采购
草稿,,,法务
已通过,, (¥8.00) ,客服
已通过,,¥0.10,运维
已通过,,¥0.20,运维
已通过,,¥0.30,人事
已通过,,¥0.30,设计
已通过,,(¥0.10),设计
已通过,,(¥0.20),设计
,,"¥1,233,359.99",合计
"""
WANTED = "采购\t1233367.39\n人事\t0.30\n运维\t0.30\n设计\t0.00\n客服\t-8.00\n"
for encoding, newline in [("utf-8-sig", "\r\n"), ("utf-8", "\n"), ("gb18030", "\r\n")]:
    expect(summary(NEW.replace("\n", newline).encode(encoding)), WANTED, f"a new export in {encoding}")
OLD = "部门,金额,状态\n研发,9,已通过\n市场,100.5,已通过\n研发,-1.25,已通过\n"
for encoding in ["utf-8", "gb18030"]:
    expect(summary(OLD.encode(encoding)), "市场\t100.50\n研发\t7.75\n", f"an old export in {encoding}")
expect(summary("部门,金额,状态\n"), "", "an export without rows")
