"""Lists of complaints that are sorted into problems, to teach and to judge the vectors.

The file is gzipped JSON lines, one for each list: its name, whether it is to "train" on or to
"report", and its groups. A group holds the hashes of wordings that mean the same. The wordings
themselves come from the labelled sentences.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .findings import json_lines, text_hash
from .labels import Sentence


@dataclass(frozen=True)
class Problems:
    """The complaints of one category, by problem. One that is like no other stands alone."""

    name: str
    groups: list[list[str]]

    @property
    def wordings(self) -> list[str]:
        return [wording for group in self.groups for wording in group]

    @property
    def labels(self) -> list[int]:
        """The index of each wording's group."""
        return [i for i, group in enumerate(self.groups) for _ in group]


def read_problems(path: Path, sentences: Iterable[Sentence]) -> dict[str, list[Problems]]:
    """Return the lists by their use. A wording that none of the sentences has is passed over."""
    wordings = {text_hash(w): w for s in sentences for w in map(s.wording, s.findings)}
    lists: dict[str, list[Problems]] = {"train": [], "report": []}
    for line in json_lines(path):
        groups = [[wordings[key] for key in group if key in wordings] for group in line["groups"]]
        if any(len(group) > 1 for group in groups):
            lists[line["use"]].append(Problems(line["name"], [g for g in groups if g]))
    return lists
