"""Word rules. internal/text/words.go is their twin, and a test holds the two together."""

import regex

RULES = "opine-words-1"

_WORD = regex.compile(
    r"""
    [\p{L}\p{M}\p{N}]+ (?: (?<=[nN]) ['\u2019] [tT] (?![\p{L}\p{M}\p{N}]) )?
    | ([^\p{Z}\p{Cc}\p{Cf}]) \1*
    """,
    regex.VERBOSE,
)


def split_words(text: str) -> list[tuple[int, int]]:
    """Return each word's (start, end) in code points.

    A word is a run of letters, marks and digits, with a closing "n't" if it has one,
    or a run of one other visible character.
    """
    return [match.span() for match in _WORD.finditer(text)]
