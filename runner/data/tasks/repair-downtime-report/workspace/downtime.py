import sys

from sla.events import load
from sla.outages import outages, seconds_within
from sla.times import month_bounds


def main(path, month):
    start, end = month_bounds(month)
    events = load(path)
    for service in sorted({event.service for event in events}):
        spans = outages([event for event in events if event.service == service])
        print(service, seconds_within(spans, start, end))


if __name__ == "__main__":
    main(*sys.argv[1:])
