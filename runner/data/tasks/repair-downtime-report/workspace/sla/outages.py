def outages(events):
    """The (start, end) spans in one service's events, which are in time order."""
    spans, since = [], None
    for event in events:
        if event.state == "down":
            since = event.at
        elif since:
            spans.append((since, event.at))
            since = None
    return spans


def seconds_within(spans, start, end):
    return sum((min(last, end) - first).seconds for first, last in spans if start <= first < end)
