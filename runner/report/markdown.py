"""Users' text in Markdown."""

import re


def markdown_text(text: str) -> str:
    """So that it can't become a link, a mention, an image or a tag."""
    return re.sub(r"[\\`*_\[\]<>&!#|~@$\n]|:(?=//)", lambda match: f"&#{ord(match[0])};", text)
