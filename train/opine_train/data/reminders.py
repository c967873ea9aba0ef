"""Gives everyday sentences, to train on beside a user's few labels.

A sheet of jargon alone makes a model unlearn the words that the sheet lacks. One in which every
sentence is a complaint makes it see complaints in praise and in mere story.
"""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .findings import read_findings
from .labels import Finding, Sentence, unseen
from .recipe import Source

_WORDS = {
    "positive": "good nice lovely superb pleasant solid clean quick helpful fantastic".split(),
    "negative": "bad poor horrible weak noisy filthy flimsy useless disappointing dull".split(),
}
_VERBS = (" is ", " was ", " is really ", " seemed ")
_MOST = 60
_WRITTEN = Path(__file__).with_name("written.jsonl.gz")
_USUAL_MIX = {"negative": 0.42, "positive": 0.27, "none": 0.25, "neutral": 0.06}
"""The share of each side among the sentences of reviews, roughly. Requests are neutral."""
_FEWEST = 80
_MOST_OF_A_SIDE = 1000


def side(sentence: Sentence) -> str:
    """Return "negative" if a sentence complains at all, or else its other sentiment, or "none"."""
    said = {f.sentiment for f in sentence.findings}
    return next((s for s in ("negative", "positive", "neutral") if s in said), "none")


def counterweights(labelled: Sequence[Sentence], held_out: Sequence[Sentence]) -> list[Source]:
    """Return model-written sentences that bring an epoch to the usual mix. Each draws others.

    There are some of every side, or the model would learn that their style means no complaint.
    Beside 50 complaints, an epoch gets 34 more, 54 sentences of praise and 50 of mere story.
    """
    written = unseen((s for each in read_findings(_WRITTEN).values() for s in each), held_out)
    have = Counter(map(side, labelled))
    epoch = _FEWEST + max(
        have[name] / _USUAL_MIX[name] for name in ("negative", "positive", "none")
    )
    sources = []
    for name, share in _USUAL_MIX.items():
        pool = [s for s in written if side(s) == name]
        wanted = min(max(share * epoch - have[name], share * _FEWEST), _MOST_OF_A_SIDE)
        sources.append(Source(f"reminders, {name}", "model-written", pool, wanted / len(pool)))
    return sources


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
