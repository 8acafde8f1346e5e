python3 - <<'PY' > answer.json
import json
job, holder, waits = {}, {}, {}
for line in open("logs/pool.log"):
    words = line.split()
    if words[1] == "borrow":
        job[words[2]] = words[3][4:]
for line in open("logs/locks.log"):
    _, conn, event, *lock = line.split()
    if event == "WAIT":
        waits[conn] = lock[0]
        continue
    waits.pop(conn, None)
    if event == "GRANTED":
        holder[lock[0]] = conn
    elif event in ("COMMIT", "ROLLBACK"):
        holder = {k: c for k, c in holder.items() if c != conn}

def source(conn):
    while conn in waits:
        lock = waits[conn]
        conn = holder[lock]
    return conn, lock

root, lock = source(next(c for c in waits if job[c] == "checkout-8651"))
print(json.dumps({"root_job": job[root], "root_lock": lock, "blocked_jobs": [job[c] for c in waits if source(c)[0] == root]}))
PY
