"""Makes sentences in which "never" strengthens a judgement, beside twins in which it reverses one.

"Never had a worse meal" is a complaint, and "never had a bad meal" is praise. Real reviews have too
few of the first kind for a small model to learn the difference.
"""

import random

from .labels import Finding, Sentence

_ANYTHING = "good/better bad/worse"
_SUBJECTS = (
    ("meal dinner burger pizza curry breakfast", "food", "had eaten tasted", "tasty/tastier",
     "bland/blander greasy/greasier"),
    ("room bathroom kitchen apartment", "cleanliness", "seen had", "clean/cleaner",
     "dirty/dirtier filthy/filthier"),
    ("waiter driver receptionist manager team", "staff", "met had known",
     "kind/kinder nice/nicer friendly/friendlier helpful/more_helpful",
     "rude/ruder lazy/lazier arrogant/more_arrogant"),
    ("bed mattress chair seat", "comfort", "had tried", "comfortable/more_comfortable",
     "hard/harder uncomfortable/more_uncomfortable"),
    ("app website laptop browser", "speed", "used had seen", "fast/faster quick/quicker",
     "slow/slower"),
    ("delivery courier", "delivery", "had used known", "quick/quicker reliable/more_reliable",
     "slow/slower careless/more_careless"),
    ("case cable bag jacket", "quality", "owned bought had", "sturdy/sturdier",
     "flimsy/flimsier"),
    ("stay holiday time day trip visit", "overall", "had",
     "pleasant/more_pleasant enjoyable/more_enjoyable",
     "stressful/more_stressful frustrating/more_frustrating disappointing/more_disappointing"),
    ("company bank airline provider product", "overall", "used known seen", "fine/finer",
     "useless/more_useless poor/poorer"),
)  # fmt: skip
"""Nouns, their category, verbs that take them, words of praise and words of blame."""

_OPENERS = (
    "I have never", "I've never", "We have never", "We've never", "Never", "I never",
    "Honestly, I have never", "In ten years I have never", "My wife has never", "I have not",
    "I haven't", "Never have I",
)  # fmt: skip
_ENDINGS = (".", ".", ".", "!", "", " in my life.", " anywhere.", " here.", " with them.")


def make_comparatives(count: int, rng: random.Random) -> list[Sentence]:
    return [_sentence(rng) for _ in range(count)]


def _sentence(rng: random.Random) -> Sentence:
    nouns, category, verbs, praise, blame = rng.choice(_SUBJECTS)
    blames, compares = rng.random() < 0.6, rng.random() < 0.7
    choices = (blame if blames else praise).split()
    if rng.random() < 0.4:
        choices = [_ANYTHING.split()[blames]]
    word = rng.choice(choices).split("/")[compares].replace("_", " ")
    opener, noun = rng.choice(_OPENERS), rng.choice(nouns.split())
    article = "an" if word[0] in "aeio" or word.startswith("un") else "a"
    start = f"{opener} {rng.choice(verbs.split())} {article} {word}"
    negation = next(w for w in ("never", "haven't", "not") if w in opener.lower())
    finding = Finding(
        aspect=(len(start) + 1, len(start) + 1 + len(noun)),
        phrase=(opener.lower().index(negation), len(start)),
        sentiment="negative" if blames == compares else "positive",
        kind="opinion",
        category=category,
    )
    return Sentence(f"{start} {noun}{rng.choice(_ENDINGS)}", (finding,), marks_overall=True)
