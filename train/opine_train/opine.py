"""Runs the opine binary, which reads users' files and splits sentences as serving does."""

import json
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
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
        return [s for result in self.results("labels", *files) for s in from_result(result)]

    def label(self, model: Path, files: Sequence[Path]) -> Iterator[dict[str, Any]]:
        """Score reviews, keeping the unsure triplets too."""
        flags = "--json", "--model", model, "--threshold", _SOFT_LABEL_FLOOR
        return self.results("score", *flags, "--", *files)

    def results(self, command: str, *arguments: object) -> Iterator[dict[str, Any]]:
        """Run a command, and yield each line of JSON that it prints."""
        line = [self.program, command, "--log-level=warn", *map(str, arguments)]
        with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
            yield from map(json.loads, process.stdout or ())
        if process.returncode:
            raise ValueError(f"opine {command} failed, for the reason above")

    @contextmanager
    def servers(self) -> Iterator[dict[str, str]]:
        """Run local servers on a temporary folder, and give their addresses."""
        with TemporaryDirectory() as folder:
            line = [self.program, "local", "--dir", folder, "--free-ports", "--json"]
            with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
                try:
                    if not (process.stdout and (ready := process.stdout.readline())):
                        raise ValueError("opine local failed, for the reason above")
                    yield json.loads(ready)
                finally:
                    process.terminate()
