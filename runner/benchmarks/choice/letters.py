"""Reads the chosen option from a reply as a Chinese or English reader would, and never guesses.

An outright statement ("答案是 B") decides; of several, the last, since people correct themselves. Failing
one, weaker signs (a leading letter, "B is correct") decide only if they all agree.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from runner.benchmarks.replies import spoken

SEVERAL = "several"


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def _compiled(*patterns: str) -> re.Pattern[str]:
    return re.compile(_any(*patterns), re.IGNORECASE | re.MULTILINE)


OPEN, CLOSE = r"[(\[【「『“\"'<]", r"[)\]】」』”\"'>]"
OPTION = r"(?:[选選]?[项項])"
AFTER = rf"{CLOSE}? ?{OPTION}? ?"
END = r"(?:$|[.,;:!。、…—(\[-])"
# A capital on its own, or a small letter that can't be a word.
LETTER = (
    rf"(?<![A-Za-z0-9])(?-i:(?P<letter>[A-HJ]|I(?! [a-z]|')|[a-j](?= *(?:{END}|{CLOSE}|项))))"
    r"(?![A-Za-z0-9+=^#]|'[a-z]|-\w|\.[A-Za-z]\.)"
)
LINK = (
    r"(?P<link>(?:[\s:,=—>\"】\]-]|[应應][该該当當]?|[就即也还则則改是为為]|只能|最[终終]|显然|其实"
    r"|[选選][择擇项項]?"
    r"|is\b|(?:should|would|must) be|therefore|thus|clearly|actually|option|choice|letter|here"
    rf"|to (?:this|the) question|{OPEN}){{0,14}}?)"
)
STATEMENT = _any(
    r"答案|^答(?=:)|\\boxed|\banswer|\"(?:choice|option)(?=\")",
    r"(?:正[确確]|最佳|最合[适適]|符合题意)的?[选選][项項择擇]",
    r"(?:故|因此|所以|我|本[题題]|[应應][该該当當]?|改)[应應]?[该該]?[选選][择擇]?(?![项項])",
    r"\b(?:correct|right|best) (?:option|choice|one|response)|\bmy (?:pick|choice)",
    r"\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with)",
)
STATED = _compiled(rf"(?P<cue>{STATEMENT}){LINK}{LETTER}")
CUE = _compiled(r"(?:答案|\banswer)(?: ?(?:[:是为為]|is\b)\s*)+")

# Signs that a letter is the choice, whatever was asked.
POINTER = _any(
    r"[选選][择擇]?(?![项項])|(?:[应應][该該]?|[实實][际際]上|[不错錯][对對了],)[是为為]|[对對][应應]|即|也就是",
    r"最(?:恰当|合适|合理|准确|可能)的(?:一项|选项)?[是为]|符合(?:题意|要求)的(?:一项|选项)?[是为]",
    r"\bit(?:'s| is| should be| must be)|\bchoose|\bI'd say|\bthat leaves|\b(?:so|therefore|thus|hence)\b",
    r"\bthe (?:most \w+|best|closest)(?: \w+)? is|\((?:option|选项)|\bleft with|\bcorresponds to",
    r"我(?:认为|觉得)|只有(?= ?[A-J] ?[是项选能])|\bso,? the [\w ]{1,40} is",
)
CHOSEN = _any(
    r"(?:[^,;。\n]{0,12},)?最?符合(?:题意|要求)|(?:[^,;。\n]{0,12},)?当选",
    r"is the (?:answer|one|best|most \w+)|best \w+s\b",
)
POINTED = [_compiled(rf"{POINTER}{LINK}{LETTER}"), _compiled(rf"{LETTER}{AFTER}{CHOSEN}")]
# Signs that an option is true, or false. Which of them chooses it depends on the question.
NOUN = r"(?:的?(?:说法|說法|表述|叙述))?"
TRUE = [
    _compiled(
        rf"(?:(?<!不)正[确確]的(?:一项|说法|表述)?[是为為]|\bthe (?:correct|true) \w+ is){LINK}{LETTER}"
    ),
    _compiled(
        rf"{LETTER}{AFTER}{NOUN}也?[是为為]?(?:正[确確]|[对對]的|is (?:correct|right|true))(?!,不符合)",
    ),
    _compiled(rf"^{LETTER}[.、)](?:[^\n]*[—:,-])? ?(?:正确|correct|yes)[.。]?$"),
    _compiled(rf"^{LETTER}[.、)][^\n]*[✅✓✔]"),
]
FALSE = [
    _compiled(
        rf"(?:(?:错误|不正确)的(?:一项|说法|表述)?[是为]|\bthe (?:incorrect|false) \w+ is){LINK}{LETTER}"
    ),
    _compiled(rf"{LETTER}{AFTER}{NOUN}[是为]?(?:错误|不正确|is (?:false|incorrect|not true))"),
]
ASKS_FOR_THE_FALSE = _compiled(
    r"(?:错误|有误|不正确|不恰当|不准确|不对)的(?:是|一项|有|选项)|不(?:属于|包括|符合|是|能)[^。,]*_*[。?]?\Z",
    r"\b(?:is|are) (?:false|incorrect|not)\b[^.]*\Z|\bexcept\b[^.]*\Z",
)
LEADING = re.compile(rf"(?:[选選][项項]|option )? ?{OPEN}?{LETTER}", re.IGNORECASE)

AND_OR = r"(?:[、/&和与與及或]|或是|以及|[还還]是|, ?或者?|或者|,? ?也可能是|,? ?(?:or|and)\b)"
REJECTED = _any(
    r"[也都均]?[是为]?(?:[错錯]|有[误誤]|不[对對正符成是])",
    r"(?:is|are|would be|was|seems) (?:not|wrong|incorrect|false|a distractor)|isn't",
)
ANOTHER = re.compile(
    rf"{AFTER}(?:{AND_OR} ?{OPTION}? ?{OPEN}?[A-J](?![A-Za-z])(?!{AFTER}{REJECTED})"
    rf"|(?:[,; ] ?|{OPEN})[A-J](?= *(?:$|[\n,;、.。)]|都|均))(?![、,][A-J、, ]*[项項]?{REJECTED}))"
)
DOUBTED = _compiled(rf"{AFTER}(?:[吗嗎?]|的[话話]|的同学|的人)")
DENIED = _compiled(rf"{AFTER}{NOUN}(?:[.、][^\n]*?[,:—] ?(?:因此|所以)?)?{REJECTED}")
# After a letter that names an option, as opposed to one in a term such as "B细胞" or "A lack of".
STANDS_ALONE = _compiled(
    rf"{CLOSE}| ?{OPTION}| ?{END}| ?(?:而不是|而非|因为|因為|理由|是|正确|错误|不正确|符合|最|的说法)",
    r" (?:because|since|as|and|is|which|best)\b",
)
# In the words before it, what makes an answer someone else's, a supposed one or a rejected one.
NOT_MEANT = _compiled(
    r"(?:[误誤错錯不别別勿非没沒]|[错錯][误誤]的?|不[应應能该該要会會可]该?|排除|[会會])我?\Z",
    r"(?:\bnot|n't|wrong|incorrect) \Z",
    r"如果|假如|假[设設]|若|要是|有人|有些|不[认認][为為]|以[为為]|不[确確]定|[无無]法|例如|格式",
    r"\b(?:if|whether|suppose|assume|some|thought|mistake|e\.g|don't think|do not think)\b",
)
CONCLUDING = _compiled(r"[\n。!?;]|\. |所以|因此|故|综上|但|\b(?:so|therefore|thus|hence|but)\b")
RETRACTION = _compiled(
    r"(?:^|(?<=[。.!…]))[ ]?(?:等等|等一下|不对|错了|我算错了|wait|no|actually|sorry|correction)(?=[,.。!:…])"
)
LISTED = re.compile(
    rf"(?:^|(?<=:))-? ?(?:[选選][项項] ?)?{OPEN}?([A-J])(?:{CLOSE}|[.、:]| ?{OPTION})", re.MULTILINE
)
NEXT_QUESTION = re.compile(r"\n[^\n]+\nA\. [^\n]*\nB\. [^\n]*(?:\n[C-J]\. [^\n]*){0,8}\n(?:答案是?|Answer):")


def read_letter(reply: str, options: Sequence[str], question: str = "") -> str | None:
    said = spoken(reply)
    # A model that goes on to invent the next question has already answered ours.
    if (invented := NEXT_QUESTION.search(said)) and (
        own := read_letter(said[: invented.start()], options, question)
    ):
        return own
    texts = {
        letter: spoken(text).rstrip(".。") for letter, text in zip(ascii_uppercase, options, strict=False)
    }
    asks_for_the_false = bool(ASKS_FOR_THE_FALSE.search(spoken(question)) or "选出错误" in said)
    found = Reading(said, texts, asks_for_the_false).letters()
    return found.pop() if len(found) == 1 and found <= texts.keys() else None


@dataclass(frozen=True)
class Reading:
    said: str
    options: dict[str, str]
    asks_for_the_false: bool

    def letters(self) -> set[str]:
        if whole := self._whole_reply():
            return whole
        if statements := sorted([*self._statements(), *self._named_by_text()]):
            position, letter = statements[-1]
            retraction = RETRACTION.search(self.said, position)
            return self._after(retraction.start())._signs() if retraction else {letter}
        return self._signs()

    def _after(self, position: int) -> "Reading":
        return Reading(self.said[position:], self.options, self.asks_for_the_false)

    def _whole_reply(self) -> set[str]:
        """A bare letter is a letter, even if it is also an option's text."""
        said = self.said.rstrip(".。")
        if len(said) == 1 and said.upper() in self.options:
            return {said.upper()}
        forms = ("{1}", "{0}. {1}", "{0}.{1}", "{0} {1}")
        return {
            pair[0] for pair in self.options.items() if pair[1] and said in (f.format(*pair) for f in forms)
        }

    def _statements(self) -> Iterator[tuple[int, str]]:
        for match in STATED.finditer(self.said):
            end = match.end("letter")
            # "Answer A confuses…" speaks of an option; it doesn't choose one.
            bare = not match["link"].strip() and match["cue"].lower() in ("答案", "answer")
            if bare and not re.match(rf" ?{END}", self.said[end : end + 2]):
                continue
            if self._starts_a_listing(match) or not self._is_meant(match):
                continue
            if ANOTHER.match(self.said, end):
                yield end, SEVERAL
            elif self._names_an_option(match):
                yield end, match["letter"].upper()

    def _named_by_text(self) -> Iterator[tuple[int, str]]:
        for cue in CUE.finditer(self.said):
            for letter, text in self.options.items():
                end = cue.end() + len(text)
                whole = self.said.startswith(text, cue.end()) and re.match(
                    r"$|[。,\n]|\.(?!\d)", self.said[end : end + 2]
                )
                if len(text) > 1 and whole and self._is_meant(cue):
                    yield end, letter

    def _signs(self) -> set[str]:
        pointed, leading = self._found(POINTED), self._leading()
        if pointed or leading:  # "A、B、C 都不是" opens a reply without choosing
            return pointed | (leading - {SEVERAL} if pointed else leading)
        if (
            re.search(r"[A-J] ?[、,和与或] ?[A-J] ?[选]?项?[都均]?(?:正确|对)", self.said)
            and not self.asks_for_the_false
        ):
            return {SEVERAL}
        named_false = self._found(FALSE[:1])  # "错误的是 C" shows what was asked
        return named_false or self._found(FALSE if self.asks_for_the_false else TRUE)

    def _found(self, patterns: Sequence[re.Pattern[str]]) -> set[str]:
        return {
            SEVERAL if ANOTHER.match(self.said, match.end("letter")) else match["letter"].upper()
            for pattern in patterns
            for match in pattern.finditer(self.said)
            if self._is_meant(match) and not self._starts_a_listing(match)
            # A pattern that ends at the letter has yet to see what follows it.
            if match.end() > match.end("letter")
            or (self._names_an_option(match) and not self._is_denied(match))
        }

    def _leading(self) -> set[str]:
        """A letter that opens the reply or its last line, unless the reply just goes through the options."""
        found = set()
        for start in {0, self.said.rfind("\n") + 1}:
            if not (match := LEADING.match(self.said, start)):
                continue
            end = match.end()
            alone = not self.said[end:].partition("\n")[0].strip(")]】.。 ")
            follows = re.match(rf"{CLOSE}|{AFTER}{END}| because| since", self.said[end:].partition("\n")[0])
            listing = len(set(LISTED.findall(self.said))) > 1
            if alone or (follows and not listing and not self._is_denied(match)):
                found.add(SEVERAL if ANOTHER.match(self.said, end) else match["letter"].upper())
        return found

    def _is_meant(self, match: re.Match[str]) -> bool:
        clause = CONCLUDING.split(self.said[max(0, match.start() - 200) : match.start()])[-1]
        concludes = CONCLUDING.match(match[0]) and not clause.endswith("不")
        return bool(concludes or not NOT_MEANT.search(clause)) and not DOUBTED.match(self.said, match.end())

    def _is_denied(self, match: re.Match[str]) -> bool:
        return not self.asks_for_the_false and bool(DENIED.match(self.said, match.end("letter")))

    def _starts_a_listing(self, match: re.Match[str]) -> bool:
        start = self.said.rfind("\n", 0, match.start("letter")) + 1
        listed = LISTED.findall(self.said, start)[:2]
        return (
            listed == ["A", "B"]
            and match["letter"] == "A"
            and start > match.start()
            and bool(re.match(r"A[.、:)] ?\S", self.said[match.start("letter") :]))
        )

    def _names_an_option(self, match: re.Match[str]) -> bool:
        """Rather than being part of a term. A letter with words after it is one only if nothing else fits."""
        rest = self.said[match.end("letter") :]
        own_text = self.options.get(match["letter"].upper(), "")
        if STANDS_ALONE.match(rest) or (own_text and rest.lstrip().startswith(own_text)):
            return True
        sentence = re.split(r"[\n。]|\. ", rest, maxsplit=1)[0]
        is_word = match["letter"] == "A" and re.match(r" [a-z]", rest)
        return rest[0] == " " and not is_word and not re.search(r"(?<![A-Za-z])[A-J](?![A-Za-z])", sentence)
