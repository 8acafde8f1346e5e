"""Reads a reply as a Chinese or English reader would. When it says nothing definite, so do we."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase

LONGEST_READ = 4000  # characters at each end of a reply; an answer is not given in the middle of more

_THINK = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_MARKUP = re.compile(r"\\(?:text\w*|math\w+|rm|bf)\b|\\[()\[\],; ]|[*`$#{}\u200b]|(?<!\w)_+|_+(?!\w)")

_OPEN, _CLOSE = r"[(\[【「『“\"'<]", r"[)\]】」』”\"'>]"
# A capital on its own, or a small letter that can't be a word.
_LETTER = (
    r"(?<![A-Za-z0-9])(?-i:(?P<letter>[A-HJ]|I(?! [a-z]|')|[a-j](?= *(?:$|\n|[.,;:!。、)\]】项]))))"
    r"(?![A-Za-z0-9+=^']|-\w|\.[A-Za-z]\.| ?(?:语言|語言|型|类|类|点|超|级))"
)
_AFTER = rf"{_CLOSE}? ?(?:[选選]?[项項])? ?"
_AND_OR = r"(?:[、/&和与與及或]|或是|以及|[还還]是|, ?或者?|或者|,? ?(?:or|and)\b)"
_ANOTHER = re.compile(
    rf"{_AFTER}(?:{_AND_OR} ?(?:[选選][项項] ?)?{_OPEN}?[A-J](?![A-Za-z])"
    rf"(?!{_AFTER}(?:is|are) (?:not|wrong|incorrect))"
    r"|[, ] ?[A-J](?= *(?:$|[\n,、.。)]|都|均))(?![、,][A-J、, ]*[项項]?[都均]?[错錯不]))"
)
_DENIED = re.compile(
    rf"{_AFTER}(?:[吗嗎?]|的[话話]|(?:的?(?:说法|說法|表述))?[也都均]?[是为]?(?:[错錯]|有[误誤]|不[对對正符成是])"
    r"|(?:is|would be|was|seems) (?:not|wrong|incorrect|false)|isn't)",
    re.IGNORECASE,
)
# What just before a cue makes it someone else's answer, a rejected one or a supposed one.
_NOT_MEANT = re.compile(
    r"(?:[误誤错錯不别別勿非没沒]|[错錯][误誤]的?|不[应應能该該要会會可]该?|如果|假如|假设|假設|若|排除|有人|可能会)我?$"
    r"|(?:\bnot|n't|\bif|\bif the|wrong|incorrect|suppose the|assume the) $",
    re.IGNORECASE,
)
_LINK = (
    r"(?:[\s:,=—>-]|[应應][该該当當]?|[就即也还则則改是为為]|只能|最[终終]|显然|[选選][择擇项項]?"
    r"|is\b|(?:should|would|must) be|therefore|thus|clearly|option|choice|letter|here"
    rf"|to (?:this|the) question|{_OPEN}){{0,14}}?"
)
_STATEMENT = "|".join(
    [
        r"(?:正[确確]的?|最[终終]的?|我的)?答案",
        r"(?:正[确確]|最佳|最合[适適]|符合题意)的?(?:[选選][项項择擇]|一[项項])",
        r"(?:故|因此|所以|我|本[题題]|[应應][该該当當]?|改)[应應]?[该該]?[选選][择擇]?(?![项項])",
        r"\\boxed",
        r"\b(?:final |correct )?answer",
        r"\b(?:correct|right|best) (?:option|choice|one)",
        r"\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with)",
    ]
)
_HINT = r"[选選][择擇]?(?![项項])|[选選][项項][是为為:]|正[确確]的[是为為]|[应應][该該]?[是为為]"
_PRAISE = r"正[确確]|[对對]的|符合题意|当选|is (?:the )?(?:correct|right|answer|best)"
_STATED = re.compile(rf"(?:{_STATEMENT}){_LINK}{_LETTER}", re.IGNORECASE)
_IMPLIED = [
    re.compile(rf"(?:{_HINT}|\bit(?:'s| is)|\bchoose){_LINK}{_LETTER}", re.IGNORECASE),
    re.compile(rf"{_LETTER}{_AFTER}(?:的?(?:说法|說法|表述))?也?[是为為]?(?:{_PRAISE})", re.IGNORECASE),
]
_LEADING = re.compile(
    rf"^(?:[选選][项項]|option )? ?{_OPEN}?{_LETTER}"
    rf"(?={_AFTER}(?:$|[\n.。,:、;!])|{_CLOSE}| [^\x00-\x7f\d]| -)",
    re.IGNORECASE,
)
_LISTED = re.compile(
    rf"^ *-? *(?:[选選][项項] ?)?{_OPEN}?([A-J])(?:{_CLOSE}|[.、:]| ?[选選]?[项項])", re.MULTILINE
)
_NEXT_QUESTION = re.compile(
    r"\n\n[^\n]+\nA\. [^\n]*\nB\. [^\n]*(?:\n[C-J]\. [^\n]*){0,8}\n(?:答案是?|Answer):"
)


def without_thinking(reply: str) -> str:
    """A thought that never ends leaves nothing."""
    said = re.split(rf"</{_THINK}>|\[/THINK\]", reply, flags=re.IGNORECASE)[-1]
    return re.split(rf"<{_THINK}>|\[THINK\]", said, flags=re.IGNORECASE)[0].strip()


def spoken(reply: str) -> str:
    """The reply without its thinking and its markup."""
    said = without_thinking(reply)
    if len(said) > 2 * LONGEST_READ:
        said = f"{said[:LONGEST_READ]}…\n…{said[-LONGEST_READ:]}"
    said = re.sub(r"<(answer)>|</answer>", lambda tag: "Answer: " if tag[1] else "\n", said)
    return re.sub(
        r"[^\S\n]+", " ", _MARKUP.sub("", unicodedata.normalize("NFKC", said).replace("{", " "))
    ).strip()


def read_letter(reply: str, options: Sequence[str]) -> str | None:
    """The option that the reply settles on."""
    said, letters = spoken(reply), ascii_uppercase[: len(options)]
    # A model that goes on to invent the next question has already answered ours.
    if (invented := _NEXT_QUESTION.search(said)) and (own := read_letter(said[: invented.start()], options)):
        return own
    found = _quoted(said, dict(zip(letters, options, strict=True))) or _stated(said) or _implied(said)
    return found if len(found) == 1 and found in letters else None


def _quoted(said: str, options: dict[str, str]) -> str:
    """The letters of the options whose text is the whole reply. A bare letter is a letter."""
    said = said.rstrip(".。")
    if len(said) == 1 and said.upper() in options:
        return said.upper()
    texts = {letter: spoken(text).rstrip(".。") for letter, text in options.items()}
    return "".join(
        letter
        for letter, text in texts.items()
        if text and said in (text, f"{letter}. {text}", f"{letter}.{text}")
    )


def _mentions(pattern: re.Pattern[str], said: str) -> list[str]:
    """The letters that the pattern finds and the writer means; "??" where several are named together."""
    return [
        "??" if _ANOTHER.match(said, match.end("letter")) else match["letter"].upper()
        for match in pattern.finditer(said)
        if not _DENIED.match(said, match.end("letter"))
        and not _NOT_MEANT.search(said[max(0, match.start() - 14) : match.start()])
    ]


def _stated(said: str) -> str:
    """Of outright statements, the last counts: people correct themselves."""
    return "".join(_mentions(_STATED, said)[-1:])


def _implied(said: str) -> str:
    """Weaker signs count only if they all agree."""
    found = [letter for pattern in _IMPLIED for letter in _mentions(pattern, said)]
    lines = said.split("\n")
    goes_through_options = len(set(_LISTED.findall(said))) > 1
    for line in {lines[0], lines[-1]}:
        start = _LEADING.match(line.strip())
        alone = start and not line.strip()[start.end() :].strip(")]】.。 ")
        if start and (alone or not goes_through_options):
            found += _mentions(_LEADING, line.strip())
    listed_together = re.search(r"[A-J] ?[、,和与或] ?[A-J] ?[选]?项?[都均]?(?:正确|对)", said)
    return "??" if listed_together else "".join(sorted(set(found)))
