"""What the built-in model is trained and tuned on."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from . import corpora
from .fragments import make_fragments
from .labels import Sentence
from .settings import Schedule

_OTHER_CONVENTION = " \u00b6"
"""Ends a sentence whose labels disagree with SemEval's. Served text never has it, so the model
learns the domain from such a sentence without taking on its convention."""

_SHORT_OPINION_WORDS = 3


@dataclass(frozen=True)
class Recipe:
    asote: list[Sentence]
    memd: list[Sentence]
    wide: list[Sentence]
    """More domains, for a model large enough to hold them. Empty unless the schedule asks."""
    dev: dict[str, list[Sentence]]

    @classmethod
    def read(cls, data: Path, schedule: Schedule) -> "Recipe":
        """Read the data. Test files are opened only to keep their sentences out."""
        test = corpora.asote(data, "test")
        asote = corpora.unseen(corpora.asote(data, "train"), test)
        asote_dev = corpora.unseen(corpora.asote(data, "dev"), test + asote)
        memd_dev = corpora.unseen(corpora.memd(data, "dev"), test + asote)
        memd = corpora.unseen(corpora.memd(data, "train"), test + asote_dev + memd_dev)
        wide = _wide(data, test + asote + asote_dev + memd_dev) if schedule.wide_share else []
        return cls(asote, memd, wide, {"asote": asote_dev, "memd": memd_dev})

    def epoch(self, number: int, schedule: Schedule, rng: random.Random) -> list[Sentence]:
        """Draw one epoch: all of asote, shares of the rest, and new fragments."""
        count = round(schedule.wide_share * len(self.wide)) if number < schedule.epochs - 1 else 0
        return (
            self.asote
            + [self.wide[(number * count + i) % len(self.wide)] for i in range(count)]
            + rng.sample(self.memd, round(schedule.memd_share * len(self.memd)))
            + make_fragments(self.asote + self.memd, schedule.fragments, rng)
        )

    def description(self) -> list[dict[str, str | int]]:
        """Name the training data, for the manifest."""
        wide: dict[str, str | int] = {
            "name": "memd: laptop, restaurant; dmaste",
            "sentences": len(self.wide),
            "credit": "MEMD-ABSA (arXiv 2306.16956); Xu et al., Findings of ACL 2023",
        }
        return [
            {
                "name": "asote: " + ", ".join(corpora.ASOTE_SETS),
                "sentences": len(self.asote),
                "credit": "Li, Wang and Zhong 2022 (arXiv 2212.09052), on SemEval 2014-2016",
            },
            {
                "name": "memd: " + ", ".join(corpora.MEMD_DOMAINS),
                "sentences": len(self.memd),
                "credit": "MEMD-ABSA (arXiv 2306.16956)",
            },
            {"name": "fragments", "credit": "generated from the labelled pairs above"},
            *([wide] if self.wide else []),
        ]


def _wide(data: Path, held_out: list[Sentence]) -> list[Sentence]:
    """Read the remaining labelled domains, shuffled.

    Where SemEval covers the same products it picks other aspects, and DMASTE's long opinions are
    whole verb phrases. Both kinds are marked as of another convention.
    """
    held_out = held_out + corpora.dmaste(data, "dev") + corpora.dmaste(data, "test")
    rivals = corpora.memd(data, "train", corpora.MEMD_SEMEVAL_DOMAINS)
    rivals += corpora.dmaste(data, "train", ["electronics"])
    others = corpora.dmaste(data, "train", ["beauty", "fashion", "home"])

    def marked(sentence: Sentence) -> Sentence:
        return replace(sentence, text=sentence.text + _OTHER_CONVENTION)

    def short(s: Sentence) -> bool:
        opinions = (s.text[slice(*triplet.opinion)] for triplet in s.triplets)
        return all(len(opinion.split()) <= _SHORT_OPINION_WORDS for opinion in opinions)

    wide = [marked(s) for s in corpora.unseen(rivals, held_out)]
    wide += [s if short(s) else marked(s) for s in corpora.unseen(others, held_out)]
    random.Random(0).shuffle(wide)
    return wide
