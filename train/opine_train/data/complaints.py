"""Makes complaints that hold a word of praise: wishes, and praise that is only quoted.

The labelled data has few, and a model that has not met them takes the praise at its word.
"""

import random
from collections.abc import Sequence

from .labels import Finding, Sentence

_WISHES = (
    "I wish the {a} was {m}{o}",
    "I wish the {a} were {m}{o}",
    "I just wish that the {a} had been {m}{o}",
    "Only wish the {a} could be {m}{o}",
    "Wish it had {m}{o} {a}",
    "I wish they had a {m}{o} {a}",
    "The {a} could be {m}{o}",
    "The {a} could have been {m}{o}",
    "The {a} should be {m}{o}",
    "The {a} needs to be {m}{o}",
    "It needs a {m}{o} {a}",
    "Could use a {m}{o} {a}",
    "I would have liked a {m}{o} {a}",
    "I expected a {m}{o} {a}",
    "We were hoping for a {m}{o} {a}",
    "It would be nice if the {a} was {m}{o}",
    "If only the {a} were {m}{o}",
    "Please make the {a} {m}{o}",
)
_DOUBTS = (
    'The "{m}" {a} was {o}',
    'Their "{m}" {a} is {o}',
    'The so-called "{m}" {a} was {o}',
    "This supposedly {m} {a} is just {o}",
    'I found the "{m}" {a} {o}',
    'The "{a}" was {o}',
)
_DEGREES = ("", "", "", "", "slightly ", "much ", "somewhat ")
_COMPARATIVES = """better better better bigger larger smaller longer shorter wider thicker thinner
    lighter brighter louder quieter faster quicker cheaper softer firmer stronger sturdier warmer
    hotter cooler fresher cleaner friendlier clearer sharper simpler smoother nicer""".split()


def make_wish(aspect: str, rng: random.Random) -> Sentence:
    return _complaint(_WISHES, rng, a=aspect, o=rng.choice(_COMPARATIVES), m=rng.choice(_DEGREES))


def make_doubt(aspect: str, praise: str, blame: str, rng: random.Random) -> Sentence:
    return _complaint(_DOUBTS, rng, a=aspect, o=blame, m=praise)


def _complaint(frames: Sequence[str], rng: random.Random, **words: str) -> Sentence:
    """Fill a frame's slots: a is the aspect, o the opinion, and m whatever modifies either."""
    frame = rng.choice(frames)

    def span(slot: str) -> tuple[int, int]:
        start = len(frame[: frame.index(f"{{{slot}}}")].format(**words))
        return start, start + len(words[slot])

    text = frame.format(**words) + rng.choice(("", ".", ".", " though.", "!"))
    return Sentence(text, (Finding(span("a"), span("o"), "negative"),), marks_overall=True)
