"""What a model is trained, tuned and reported on."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from .behaviour import behaviour_sentences
from .fragments import make_fragments
from .labels import Sentence, unseen
from .problems import Problems


@dataclass(frozen=True)
class Source:
    name: str
    credit: str
    sentences: Sequence[Sentence]
    share: float = 1.0
    """How much of it one epoch holds. The next epoch goes on where this one stopped."""
    in_last_epoch: bool = True

    def draw(self, epoch: int) -> list[Sentence]:
        order = random.Random(0).sample(self.sentences, len(self.sentences))
        count = round(self.share * len(order))
        return [order[(epoch * count + i) % len(order)] for i in range(count)]


@dataclass(frozen=True)
class Recipe:
    sources: list[Source]
    tune: dict[str, list[Sentence]]
    """By name, the sentences that confidence and the threshold are fitted to."""
    report: dict[str, list[Sentence]]
    """By name, sentences that nothing is fitted to."""
    fragments: int = 0
    """How many fragments each epoch gets, made anew from the pairs in fragment_sources."""
    fragment_sources: list[Sentence] = field(default_factory=list)
    problems: dict[str, list[Problems]] = field(default_factory=dict)
    """The lists that teach the vectors, under "train", and that judge them, under "report"."""
    translations: Sequence[Sequence[str]] = ()
    """Each an English wording and the same in other languages, which teach the vectors too."""
    wishes: bool = True
    """Whether wishes join the fragments, as complaints. A model of findings calls them requests."""

    def epoch(self, number: int, epochs: int, rng: random.Random) -> list[Sentence]:
        sources = (s for s in self.sources if s.in_last_epoch or number < epochs - 1)
        fragments = make_fragments(self.fragment_sources, self.fragments, rng, self.wishes)
        drawn = [sentence for source in sources for sentence in source.draw(number)]
        return drawn + unseen(fragments, behaviour_sentences())

    def description(self) -> list[dict[str, str | int]]:
        """Name the training data, for the manifest."""
        return [
            {"name": source.name, "sentences": len(source.sentences), "credit": source.credit}
            for source in self.sources
        ]
