"""What a reply says, apart from its thinking and its markup."""

import re
import unicodedata

from runner.models.thinking import without_thinking

LONGEST_READ = 4000  # characters at each end of a reply; an answer is not given in the middle of more

_MARKUP = re.compile(r"\\(?:text\w*|math\w+|rm|bf)\b|\\[()\[\],; ]|[*`${}\u200b]|(?<!\w)(?:_+|#+)|_+(?!\w)")


def spoken(reply: str) -> str:
    said = without_thinking(reply)
    if len(said) > 2 * LONGEST_READ:
        said = f"{said[:LONGEST_READ]}…\n…{said[-LONGEST_READ:]}"
    said = re.sub(r"<(answer)>|</answer>", lambda tag: "Answer: " if tag[1] else "\n", said)
    plain = _MARKUP.sub("", unicodedata.normalize("NFKC", said).replace("{", " "))
    return re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", plain)).strip()
