"""Charts as SVG that stands alone: no script, no font or style from elsewhere."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b6b6b", "#000000")
GRID, INK, FAINT, ALARM = "#dfe3e8", "#1c2430", "#667085", "#c62828"
WIDTH = 520


@dataclass(frozen=True)
class Point:
    value: float
    interval: tuple[float, float] | None = None
    failed_gate: bool = False


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    points: dict[str, Point] = field(default_factory=dict)


def percent(value: float) -> str:
    return f"{100 * value:.1f}".removesuffix(".0") + "%"


def radar(labels: Sequence[str], series: Sequence[Series]) -> Markup:
    radius, centre = 120, (WIDTH / 2, 160)

    def at(spoke: int, share: float) -> tuple[float, float]:
        angle = 2 * math.pi * spoke / len(labels)
        return centre[0] + radius * share * math.sin(angle), centre[1] - radius * share * math.cos(angle)

    def ring(shares: Sequence[float], **style: object) -> Markup:
        return _tag("polygon", points=_path([at(*spoke) for spoke in enumerate(shares)]), **style)

    parts = [ring([step / 4] * len(labels), fill="none", stroke=GRID) for step in range(1, 5)]
    parts += [
        _text(centre[0] + 4, at(0, step / 4)[1] + 10, percent(step / 4), fill=FAINT, font_size=10)
        for step in (2, 4)
    ]
    for spoke, label in enumerate(labels):
        (x, y), side = at(spoke, 1.1), at(spoke, 1)[0] - centre[0]
        parts.append(_line(*centre, *at(spoke, 1), stroke=GRID))
        shown = f"{label} {percent(series[0].points[label].value)}" if len(series) == 1 else label
        parts.append(
            _text(x, y + 4, shown, text_anchor="middle" if abs(side) < 1 else "start" if side > 0 else "end")
        )
    for each in series:
        shares = [each.points[label].value for label in labels]
        parts.append(ring(shares, fill=each.colour, fill_opacity=0.12, stroke=each.colour, stroke_width=2))
    return _svg(WIDTH, 320, parts)


def bars(labels: Sequence[str], series: Sequence[Series], chance: float | None, width: int = WIDTH) -> Markup:
    thickness = 13 if len(series) == 1 else 7
    row, right = thickness * len(series) + 8, width - 50
    left = min(width / 2, 16 + max(_width(label) for label in labels))
    bottom = 20 + row * len(labels)

    def x(share: float) -> float:
        return left + (right - left) * share

    parts = [_line(x(step / 4), 18, x(step / 4), bottom, stroke=GRID) for step in range(5)]
    parts += [
        _text(x(step / 4), 12, percent(step / 4), text_anchor="middle", fill=FAINT) for step in range(5)
    ]
    for line, label in enumerate(labels):
        top = 24 + line * row
        parts.append(_text(left - 8, top + row / 2, _shortened(label, left - 8), text_anchor="end"))
        for place, each in enumerate(series):
            if point := each.points.get(label):
                y = top + place * thickness
                size = {"width": x(point.value) - left, "height": thickness - 1}
                parts.append(_tag("rect", _hint(each, label, percent), x=left, y=y, fill=each.colour, **size))
                if point.interval:
                    middle = y + (thickness - 1) / 2
                    parts.append(
                        _line(
                            x(point.interval[0]),
                            middle,
                            x(point.interval[1]),
                            middle,
                            stroke=INK,
                            opacity=0.55,
                        )
                    )
                if len(series) == 1:
                    parts.append(_text(width - 2, y + 10, f"{point.value:.1%}", text_anchor="end"))
    if chance is not None:
        parts.append(_line(x(chance), 18, x(chance), bottom, stroke=ALARM, stroke_dasharray="3 3"))
        parts.append(_text(x(chance), bottom + 13, "chance", text_anchor="middle", fill=ALARM))
    return _svg(width, bottom + 18, parts)


def lines(labels: Sequence[str], series: Sequence[Series], show: Callable[[float], str] = percent) -> Markup:
    left, right, top, bottom = 64, WIDTH - 10, 14, 210
    values = [v for each in series for point in each.points.values() for v in point.interval or [point.value]]
    ticks = _ticks(min(values), max(values))

    def x(label: str) -> float:
        return left + (right - left) * (labels.index(label) + 0.5) / len(labels)

    def y(value: float) -> float:
        return bottom - (bottom - top) * (value - ticks[0]) / (ticks[-1] - ticks[0])

    parts = [_line(left, y(tick), right, y(tick), stroke=GRID) for tick in ticks]
    parts += [_text(left - 6, y(tick) + 4, show(tick), text_anchor="end", fill=FAINT) for tick in ticks]
    every = math.ceil(len(labels) / 6)
    room = (right - left) / len(labels) * every
    parts += [
        _text(x(label), bottom + 20, _shortened(label, room), text_anchor="middle")
        for label in labels[::every]
    ]
    for each in series:
        path = _path([(x(label), y(each.points[label].value)) for label in labels if label in each.points])
        parts.append(_tag("polyline", points=path, fill="none", stroke=each.colour, stroke_width=2))
        for label, point in each.points.items():
            if point.interval:
                parts.append(
                    _line(x(label), y(point.interval[0]), x(label), y(point.interval[1]), stroke=each.colour)
                )
            colour = ALARM if point.failed_gate else each.colour
            parts.append(
                _tag("circle", _hint(each, label, show), cx=x(label), cy=y(point.value), r=4, fill=colour)
            )
            if point.failed_gate:
                parts.append(_text(x(label) + 7, y(point.value) - 7, "✕ gate", fill=ALARM))
    return _svg(WIDTH, bottom + 30, parts)


def _ticks(low: float, high: float) -> list[float]:
    """Round values that span the range."""
    span = high - low or abs(high) or 0.04
    unit = 10 ** math.floor(math.log10(span / 4))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= span / 5)
    first = math.floor(low / step)
    return [count * step for count in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]


def _width(text: str) -> float:
    return sum(12.0 if ord(character) > 0x2E7F else 6.6 for character in text)


def _shortened(text: str, room: float) -> str:
    """Checkpoints differ at the end of their names, so the middle goes."""
    keep = int(len(text) * room / max(_width(text), 1)) - 1
    return text if keep >= len(text) - 1 else f"{text[: keep // 3]}…{text[len(text) - (keep - keep // 3) :]}"


def _hint(series: Series, label: str, show: Callable[[float], str]) -> Markup:
    point = series.points[label]
    interval = f" ({show(point.interval[0])} to {show(point.interval[1])})" if point.interval else ""
    return _tag("title", f"{series.name}, {label}: {show(point.value)}{interval}")


def _path(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _line(x1: float, y1: float, x2: float, y2: float, **style: object) -> Markup:
    return _tag("line", x1=x1, y1=y1, x2=x2, y2=y2, **style)


def _text(x: float, y: float, text: str, **style: object) -> Markup:
    return _tag("text", "".join(filter(str.isprintable, text)), x=x, y=y, **style)


def _tag(name: str, content: str = "", /, **attributes: object) -> Markup:
    """Markup's `format` escapes whatever is not Markup already."""
    written = (
        Markup(' {}="{}"').format(
            key.replace("_", "-"), round(value, 2) if isinstance(value, float) else value
        )
        for key, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, Markup().join(written), content)


def _svg(width: int, height: int, parts: Sequence[Markup]) -> Markup:
    content = Markup().join([_tag("rect", width=width, height=height, fill="#fff"), *parts])
    frame = {"viewBox": f"0 0 {width} {height}", "width": width, "height": height, "role": "img"}
    style = {"font_family": "system-ui, sans-serif", "font_size": 12, "fill": INK}
    return _tag("svg", content, xmlns="http://www.w3.org/2000/svg", **frame, **style)
