"""Gives everyday sentences, to train on beside a user's few labels.

A sheet of jargon alone makes a model unlearn the words that the sheet lacks. One in which every
sentence has a finding makes it see findings in mere story.
"""

import random
from collections.abc import Sequence
from pathlib import Path

from .findings import read_findings
from .labels import Finding, Sentence

_WORDS = {
    "positive": "good nice lovely superb pleasant solid clean quick helpful fantastic".split(),
    "negative": "bad poor horrible weak noisy filthy flimsy useless disappointing dull".split(),
}
_VERBS = (" is ", " was ", " is really ", " seemed ")
_MOST = 60
_WRITTEN = Path(__file__).with_name("written.jsonl.gz")
_WRITTEN_COUNT = 80


def written_reminders() -> list[Sentence]:
    """Return facts, requests and story: model-written sentences that the built-in model knows."""
    written = [s for source in read_findings(_WRITTEN).values() for s in source]
    return random.Random(0).sample(written, _WRITTEN_COUNT)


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
