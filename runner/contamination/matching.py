"""Finds questions in text, whatever its spacing, width, case or punctuation.

Both sides are reduced to their letters and digits. Hashed n-grams, looked up with numpy, point to the few
places worth a look; there, the question's short n-grams are counted.
"""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

# Lengths are weighed in UTF-8 bytes, so that one Chinese character counts as three Latin letters.
SEED_LENGTHS = (4, 8, 24)
SEED_WEIGHT = 20
DISTINCTIVE_WEIGHT = 27  # of a question's own words, for it to count without its options
COMMON = 4  # a seed in more questions than this says little
OVERLAP = 0.8
OPTIONS_OVERLAP = 0.7
TABLE_BITS = 24
CHUNK = 1 << 16  # characters at a time, so that the arrays stay in the cache
MIX = np.uint32(0x9E3779B1)

STOCK = re.compile(
    "下列|以下|下面|下述|各项|各句|各组|选项|[哪那]一?[个项种些组句]|一[项组句]|关于|有关|对于|说法|叙述|表述|描述|说明|论述|"
    "判断|理解|分析|不?正确|错误|不?属于|不?包括|不?符合|最?恰当|完全|全都|全部|其中|依次|填入|横线|句子|词语|成语|加点|"
    "划线|画线|使用|运用|没有|语病|错别字|读音|注音|标点符号|的是|的有|[的是中为有]|"
    "whichofthefollowing|whichoneofthefollowing|allofthefollowing|whichofthese|statements?|"
    "(?:is|are)(?:not)?(?:true|false|correct|incorrect)|except|bestdescribes|mostlikely"
)


@cache
def _folding() -> np.ndarray:
    """Each code point's plain, lower-case form; 0 for what is no letter or digit."""
    table = np.zeros(sys.maxunicode + 1, dtype=np.uint32)
    for code in range(0x32000):
        if (character := chr(code)).isalnum():
            plain = unicodedata.normalize("NFKC", character).lower()
            table[code] = ord(plain) if len(plain) == 1 else code
    return table


def _fold(text: str) -> np.ndarray:
    return _folding().take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32))


def _reduce(text: str) -> np.ndarray:
    codes = _fold(text)
    return codes.compress(codes != 0)


def _text(codes: np.ndarray) -> str:
    return codes.tobytes().decode("utf-32-le")


def _hashes(codes: np.ndarray) -> dict[int, np.ndarray]:
    """The hash of the n-gram at each position, for each seed length, by joining shorter ones."""

    def join(left: np.ndarray, right: np.ndarray, offset: int) -> np.ndarray:
        count = max(0, len(right) - offset)
        joined: np.ndarray = left[:count] ^ (left[:count] >> 15)
        joined += right[offset:]
        joined *= MIX
        return joined

    two = join(codes * MIX, codes, 1)
    four = join(two, two, 2)
    eight = join(four, four, 4)
    return {4: four, 8: eight, 24: join(join(eight, eight, 8), eight, 16)}


def _grams(text: str) -> list[str]:
    size = 3 if len(text.encode()) > 1.5 * len(text) else 7
    return [text[start : start + size] for start in range(max(1, len(text) - size + 1))] if text else []


@dataclass(frozen=True)
class _Question:
    item: str
    stem: str
    options: tuple[str, ...]
    distinctive: bool

    def size(self) -> int:
        return len(self.stem) + sum(map(len, self.options))

    def extent(self, window: str) -> tuple[int, int] | None:
        """Where in the window the question stands, if it does."""
        stem = _grams(self.stem)
        found = [gram for gram in stem if gram in window]
        if len(found) < OVERLAP * len(stem):
            return None
        options = [[gram in window for gram in _grams(option)] for option in self.options if option]
        present = [sum(grams) >= OVERLAP * len(grams) for grams in options]
        with_options = sum(present) >= OPTIONS_OVERLAP * len(present)
        # Questions cut from one template differ in few characters, so the stem alone must be nearly whole.
        if not with_options and not (self.distinctive and len(found) >= 0.9 * len(stem)):
            return None
        exact = window.find(self.stem)
        places = [exact, exact + len(self.stem) - 1] if exact >= 0 else [window.find(gram) for gram in found]
        start = end = min(places)
        for option in self.options if with_options else ():
            if (place := window.find(option, max(places[0], min(places) + len(self.stem) // 2))) >= 0:
                end = max(end, place + len(option) - 1)
        return start, max(end, *places) + 1


class Index:
    def __init__(self, texts: Mapping[str, tuple[str, Sequence[str]]]) -> None:
        self._questions = list(_questions(texts))
        seeds = [_seeds(question) for question in self._questions]
        spread = Counter(seed for own in seeds for seed in own)
        # A question made of common phrases keeps them, or it could not be found at all.
        seeds = [{seed for seed in own if spread[seed] <= COMMON} | _rarest(own, spread) for own in seeds]
        self.unfindable = sorted(
            texts.keys() - {q.item for q, own in zip(self._questions, seeds, strict=True) if own}
        )
        pairs = sorted((seed, number) for number, own in enumerate(seeds) for seed in own)
        self._seeds = np.array([seed for seed, _ in pairs], dtype=np.uint32)
        self._owners = np.array([number for _, number in pairs], dtype=np.int64)
        self._present = np.zeros(1 << TABLE_BITS >> 3, dtype=np.uint8)
        slots = self._seeds >> (32 - TABLE_BITS)
        np.bitwise_or.at(self._present, slots >> 3, (1 << (slots & 7)).astype(np.uint8))
        self._sizes = np.array([question.size() for question in self._questions], dtype=np.int64)
        self._needed = np.array(
            [
                max(1, len(q.stem) // 16) if len(own) > len(q.stem) // 2 else 1
                for q, own in zip(self._questions, seeds, strict=True)
            ]
        )

    def search(self, documents: Sequence[str], separate: bool) -> Iterator[tuple[str, int, int]]:
        """Each find: the item, its first document and its last, which differ only if not `separate`."""
        text = "".join(documents)
        pieces = [_reduce(text[start : start + CHUNK]) for start in range(0, len(text), CHUNK)]
        codes = np.concatenate(pieces or [np.zeros(0, dtype=np.uint32)])
        ends = None
        for question, first, last in self._candidates(codes):
            if ends is None:
                kept = np.flatnonzero(_fold(text))
                ends = np.searchsorted(kept, np.cumsum(list(map(len, documents))))
            reach = question.size() + 40
            start, end = max(0, first - reach), min(len(codes), last + reach)
            cuts = (
                ends[np.searchsorted(ends, start, "right") : np.searchsorted(ends, end)].tolist()
                if separate
                else []
            )
            for low, high in zip([start, *cuts], [*cuts, end], strict=True):
                while low < high and (extent := question.extent(_text(codes[low:high]))):
                    spanned = np.searchsorted(ends, [low + extent[0], low + extent[1] - 1], "right")
                    yield question.item, int(spanned[0]), int(spanned[1])
                    low = high if separate else low + extent[1]

    def _candidates(self, codes: np.ndarray) -> Iterator[tuple[_Question, int, int]]:
        """Stretches of text that hold enough of one question's seeds."""
        found, places = [], []
        for start in range(0, len(codes), CHUNK):
            for hashes in _hashes(codes[start : start + CHUNK + max(SEED_LENGTHS)]).values():
                slots = hashes[:CHUNK] >> (32 - TABLE_BITS)
                hits = np.flatnonzero(
                    (self._present.take(slots >> 3) >> (slots.astype(np.uint8) & 7) & 1).view(bool)
                )
                found.append(hashes[hits])
                places.append(hits + start)
        if not found:
            return
        hashes, positions = np.concatenate(found), np.concatenate(places)
        order = np.argsort(hashes)  # sorted keys make the search far faster
        hashes, positions = hashes[order], positions[order]
        low = np.searchsorted(self._seeds, hashes)
        counts = np.searchsorted(self._seeds, hashes, "right") - low
        if not counts.any():
            return
        owners = self._owners[np.repeat(low - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())]
        positions = np.repeat(positions, counts)
        order = np.lexsort((positions, owners))
        owners, positions = owners[order], positions[order]
        breaks = (np.diff(owners) != 0) | (np.diff(positions) > self._sizes[owners[1:]])
        firsts = np.flatnonzero(np.concatenate([[True], breaks]))
        lasts = np.append(firsts[1:], len(owners)) - 1
        enough = lasts - firsts + 1 >= self._needed[owners[firsts]]
        for first, last in zip(firsts[enough].tolist(), lasts[enough].tolist(), strict=True):
            yield self._questions[owners[first]], int(positions[first]), int(positions[last])


def _questions(texts: Mapping[str, tuple[str, Sequence[str]]]) -> Iterator[_Question]:
    stems = Counter(_text(_reduce(stem)) for stem, _ in texts.values())
    for item, (stem, options) in texts.items():
        # Some characters, such as Ⅱ, have a plain form of several letters: look for both spellings.
        spellings = ([stem, *options], [unicodedata.normalize("NFKC", text) for text in (stem, *options)])
        for own, *listed in {tuple(_text(_reduce(text)) for text in spelling) for spelling in spellings}:
            distinctive = len(STOCK.sub("", own).encode()) >= DISTINCTIVE_WEIGHT and stems[own] <= COMMON
            yield _Question(item, own, tuple(listed), distinctive)


def _seeds(question: _Question) -> set[int]:
    """A distinctive stem can only be found with its own n-grams. Any other needs its options anyway."""
    if question.distinctive:
        return _weighty(question.stem) or _all(question.stem, 8)
    parts = [question.stem, *question.options]
    labelled = question.stem + "".join(map("".join, zip("abcdefghij", question.options, strict=False)))
    seeds = {seed for text in (*parts, labelled, "".join(parts)) for seed in _weighty(text) or _all(text, 8)}
    if not any(map(_weighty, question.options)):  # short options may be labelled or ordered in other ways
        seeds |= {seed for text in parts for seed in _all(text, 4 if len(text) < 8 else 8)}
    return seeds or _all(labelled, 4)


def _all(text: str, length: int) -> set[int]:
    return set(_hashes(_reduce(text))[length].tolist()) if len(text) >= length else set()


def _weighty(text: str) -> set[int]:
    """At each position, the shortest n-gram that is long enough to be rare."""
    if len(text) < 8:
        return set()
    codes = _reduce(text)
    hashes = _hashes(codes)
    weights = np.concatenate([[0], np.cumsum(np.where(codes < 0x800, 1, 3))])
    heavy = weights[8:] - weights[:-8] >= SEED_WEIGHT
    return {*hashes[8][heavy].tolist(), *hashes[24][~heavy[: len(hashes[24])]].tolist()}


def _rarest(seeds: set[int], spread: Counter[int]) -> set[int]:
    least = min((spread[seed] for seed in seeds), default=0)
    return {seed for seed in seeds if spread[seed] == least}
