"""Makes complaints that are phrased as wishes, such as "I wish the strap were longer".

The labelled data has few, and a model that has not met them reads the adjective as praise.
"""

import random
from collections.abc import Sequence

from .labels import Sentence, Triplet

_FRAMES = (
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
_DEGREES = ("", "", "", "", "slightly ", "much ", "somewhat ")
_COMPARATIVES = """better better better bigger larger smaller longer shorter wider thicker thinner
    lighter brighter louder quieter faster quicker cheaper softer firmer stronger sturdier warmer
    hotter cooler fresher cleaner friendlier clearer sharper simpler smoother nicer""".split()


def make_wishes(aspects: Sequence[str], count: int, rng: random.Random) -> list[Sentence]:
    return [_wish(rng.choice(aspects), rng) for _ in range(count if aspects else 0)]


def _wish(aspect: str, rng: random.Random) -> Sentence:
    opinion, frame = rng.choice(_COMPARATIVES), rng.choice(_FRAMES)
    words = {"a": aspect, "o": opinion, "m": rng.choice(_DEGREES)}

    def span(slot: str) -> tuple[int, int]:
        start = len(frame[: frame.index(f"{{{slot}}}")].format(**words))
        return start, start + len(words[slot])

    text = frame.format(**words) + rng.choice(("", ".", ".", " though.", "!"))
    return Sentence(text, (Triplet(span("a"), span("o"), "negative"),), marks_overall=True)
