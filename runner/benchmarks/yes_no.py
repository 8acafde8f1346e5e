"""Reads a yes or a no as a Chinese or English reader would. Silence and doubt are neither."""

import re

from runner.benchmarks.replies import spoken

_END = r"(?=[\"'”」)\]】]? *(?:$|[\n,.;:!。、(—-]))"
_FITS = "符合|[属屬][于於]|[满滿]足|[构構]成"
_NO = (
    rf"是?[并並]?不(?:{_FITS}|算)|(?:[并並]?不是的?|否|不[对對]?|[并並]非如此){_END}"
    rf"|(?:no|nope|false|not quite|it (?:doesn't|does not)){_END}|no(?= (?:it|this|because)\b)"
)
_YES = rf"是?(?:完全)?(?:{_FITS})|(?:是的?|[对對]的?){_END}|yes\b|(?:true|correct){_END}"
_VERDICT = rf"[\"'“「(\[【]?(?:(?P<no>{_NO})|(?P<yes>{_YES}))"

_STATED = re.compile(
    rf"(?:答案|回答|^答|\\boxed|[结結][论論]|判[断斷定]|\banswer|\bverdict|\bconclusion)[\"']?"
    rf"(?:[\s:,]|[应應][该該]?|[是为為]|is\b|should be|would be){{0,6}}?{_VERDICT}",
    re.IGNORECASE,
)
_CONCLUDED = re.compile(rf"(?:所以|因此|\bso|\btherefore)[:, ]*{_VERDICT}\w{{0,4}}[。.!]?\Z", re.IGNORECASE)
_LEADING = re.compile(rf"(?:所以|因此|[综綜]上|so|therefore|thus)?[, ]*{_VERDICT}", re.IGNORECASE)
_DESCRIBED = re.compile(
    rf"(?P<no>(?:不|未|[并並]非|[没沒]有)(?:完全|能)?(?:{_FITS})"
    r"|(?:does not|doesn't) (?:fit|meet|match|satisfy))"
    rf"|(?P<yes>{_FITS}|\b(?:fits|does fit|meets|satisfies)\b)",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"(?<!答案)是否\w*|是否(?=\w)|是不是|符合?不符合"
    r"|[\"“]?是[\"”]?(?:或者?|[还還]是|/|和)[\"“]?否|yes ?(?:or|and|/) ?no|[^\n.。!,]*\?",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"不[确確一]定|[无無]法|[难難]以|不知道|取[决決][于於]|要看|可能|也[许許]|部分|如果|只有|需要?[满滿]足"
    r"|not sure|depends|maybe|perhaps|might|unclear|cannot|can't|\bif\b|partly|whether",
    re.IGNORECASE,
)


def read_yes_no(reply: str) -> bool | None:
    said = _QUESTION.sub("…", spoken(reply)).strip()
    if stated := list(_STATED.finditer(said)):
        return bool(stated[-1]["yes"])  # the last counts: people correct themselves
    sentences = [part.strip() for part in re.split(r"[\n。]|\. ", said) if part.strip(" …")]
    ends = (_LEADING.match(sentence.lstrip("… ")) for sentence in sentences[:1] + sentences[-1:])
    verdicts = {bool(match["yes"]) for match in ends if match}
    if concluded := _CONCLUDED.search(said):
        verdicts.add(bool(concluded["yes"]))
    if not verdicts and not _DOUBT.search(said):
        verdicts = {bool(match["yes"]) for match in _DESCRIBED.finditer(said)}
    return verdicts.pop() if len(verdicts) == 1 else None
