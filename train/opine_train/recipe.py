"""What the built-in model is trained and tuned on."""

import random
from dataclasses import dataclass
from pathlib import Path

from . import corpora
from .fragments import make_fragments
from .labels import Sentence
from .settings import Schedule


@dataclass(frozen=True)
class Recipe:
    asote: list[Sentence]
    memd: list[Sentence]
    dev: dict[str, list[Sentence]]

    @classmethod
    def read(cls, data: Path) -> "Recipe":
        """Read the data. Test files are opened only to keep their sentences out."""
        test = corpora.asote(data, "test")
        asote = corpora.unseen(corpora.asote(data, "train"), test)
        asote_dev = corpora.unseen(corpora.asote(data, "dev"), test + asote)
        memd_dev = corpora.unseen(corpora.memd(data, "dev"), test + asote)
        memd = corpora.unseen(corpora.memd(data, "train"), test + asote_dev + memd_dev)
        return cls(asote, memd, {"asote": asote_dev, "memd": memd_dev})

    def epoch(self, schedule: Schedule, rng: random.Random) -> list[Sentence]:
        """Draw one epoch: all of asote, a share of MEMD, and new fragments."""
        return (
            self.asote
            + rng.sample(self.memd, round(schedule.memd_share * len(self.memd)))
            + make_fragments(self.asote + self.memd, schedule.fragments, rng)
        )

    def description(self) -> list[dict[str, str | int]]:
        """Name the training data, for the manifest."""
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
        ]
