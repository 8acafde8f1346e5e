cat > sla/times.py <<'EOF'
from datetime import datetime, timedelta, timezone

LOCAL = timezone(timedelta(hours=8))


def parse_time(value):
    if isinstance(value, int):
        return datetime.fromtimestamp(value, timezone.utc)
    time = datetime.fromisoformat(value.replace("Z", "+00:00"))
    return time if time.tzinfo else time.replace(tzinfo=LOCAL)


def month_bounds(text):
    year, month = map(int, text.split("-"))
    start = datetime(year, month, 1, tzinfo=timezone.utc)
    return start, start.replace(year=year + month // 12, month=month % 12 + 1)
EOF
cat > sla/outages.py <<'EOF'
def outages(events):
    """The (start, end) spans in one service's events, which are in time order. An open one ends with None."""
    spans, since, down = [], None, set()
    for event in events:
        if event.state == "down":
            down.add(event.monitor)
            since = since or event.at
        else:
            down.discard(event.monitor)
            if since and not down:
                spans.append((since, event.at))
                since = None
    return spans + ([(since, None)] if since else [])


def seconds_within(spans, start, end):
    return sum(max(0, int((min(last or end, end) - max(first, start)).total_seconds())) for first, last in spans)
EOF
