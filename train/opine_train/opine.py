"""Runs the opine binary, which reads users' files and splits sentences as serving does."""

import json
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .data.labels import Sentence, from_result

_SOFT_LABEL_FLOOR = 0.1


@dataclass(frozen=True)
class Opine:
    program: str

    @classmethod
    def find(cls, given: str | None) -> "Opine":
        for name in [given] if given else ["opine", "bin/opine"]:
            if program := shutil.which(name):
                return cls(program)
        raise ValueError(
            f"cannot find {given or 'opine'}, which reads the reviews\n"
            "Try: make build, then --opine path/to/bin/opine"
        )

    def labels(self, files: Sequence[Path]) -> list[Sentence]:
        """Read users' labels, from sheets or results."""
        return [s for result in self._results("labels", *files) for s in from_result(result)]

    def label(self, model: Path, files: Sequence[Path]) -> Iterator[dict[str, Any]]:
        """Score reviews, keeping the unsure triplets too."""
        flags = "--json", "--model", model, "--threshold", _SOFT_LABEL_FLOOR
        return self._results("score", *flags, "--", *files)

    def _results(self, command: str, *arguments: object) -> Iterator[dict[str, Any]]:
        line = [self.program, command, "--log-level=warn", *map(str, arguments)]
        with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
            yield from map(json.loads, process.stdout or ())
        if process.returncode:
            raise ValueError(f"opine {command} failed, for the reason above")
