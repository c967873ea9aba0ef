"""Restores natural spelling to tokenised text, so training sees what serving will."""

from collections.abc import Sequence

import regex

from .labels import Span

_ESCAPES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_JOINS_LEFT = regex.compile(
    r"[.,!?;:%)\]}]+|n['\u2019]t|['\u2019](s|t|m|d|ve|re|ll)|\u201d|[-/]\w.*", regex.IGNORECASE
)
_JOINS_RIGHT = frozenset(["(", "[", "{", "$", "#", "``", "\u201c"])
_ENDINGS = frozenset(["s", "t", "m", "d", "ve", "re", "ll"])


def respell(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """Join tokens as a person would type them. Return the text and each token's span in it."""
    text = ""
    spans: list[Span] = []
    glued, quoted = True, False
    for i, token in enumerate(tokens):
        word = _ESCAPES.get(token, token)
        left = bool(_JOINS_LEFT.fullmatch(word)) or token == "''"
        right = token in _JOINS_RIGHT
        if token == '"':
            left, right, quoted = quoted, not quoted, not quoted
        elif token in ("'", "\u2019") and i + 1 < len(tokens) and tokens[i + 1] in _ENDINGS:
            left = right = True
        if not (glued or left):
            text += " "
        spans.append((len(text), len(text) + len(word)))
        text += word
        glued = right
    return text, spans
