"""Makes plain sentences with everyday opinions, to train on beside a user's few labels.

A sheet of jargon alone makes a model unlearn the words that the sheet lacks.
"""

import random
from collections.abc import Sequence

from .labels import Finding, Sentence

_WORDS = {
    "positive": "good nice lovely superb pleasant solid clean quick helpful fantastic".split(),
    "negative": "bad poor horrible weak noisy filthy flimsy useless disappointing dull".split(),
}
_VERBS = (" is ", " was ", " is really ", " seemed ")
_MOST = 60


def make_reminders(labelled: Sequence[Sentence]) -> list[Sentence]:
    """Return up to as many as are labelled, on their aspects. The user's own words are left out."""
    pairs = [(s.text, t) for s in labelled for t in s.findings]
    aspects = sorted({text[slice(*t.aspect)] for text, t in pairs if t.aspect})
    taught = {word for text, t in pairs for word in text[slice(*t.phrase)].lower().split()}
    words = [(w, sentiment) for sentiment, some in _WORDS.items() for w in some if w not in taught]
    rng = random.Random(0)

    def reminder() -> Sentence:
        aspect, (word, sentiment) = rng.choice(aspects), rng.choice(words)
        lead = f"The {aspect}{rng.choice(_VERBS)}"
        spans = (4, 4 + len(aspect)), (len(lead), len(lead) + len(word))
        return Sentence(f"{lead}{word}.", (Finding(*spans, sentiment),))

    return [reminder() for _ in range(min(len(labelled), _MOST) if aspects and words else 0)]
