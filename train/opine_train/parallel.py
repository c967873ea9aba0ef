"""Compares languages on M-ABSA's dev sentences: the same in each, and labelled by people."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from .data.findings import json_lines
from .data.labels import from_result
from .opine import Opine

_LANGUAGES = ("en", "de", "es", "fr", "nl", "pt")


def complaints_noticed(opine: Opine, model: str, data: Path) -> dict[str, dict[str, float]]:
    """Return how many of the sentences that complain are given a complaint, as they are served.

    A sentence complains if its English original has a negative label. So each language is asked
    about the same ones, and false_alarms counts the others that are given a complaint.
    """
    rows = [r for r in json_lines(data / "m-absa" / "parallel.jsonl.gz") if r["split"] == "dev"]
    complains = ["'negative'" in row["en"].split("####")[1] for row in rows]
    texts = [row[language].split("####")[0] for language in _LANGUAGES for row in rows]
    with TemporaryDirectory() as folder:
        file = Path(folder) / "sentences.jsonl"
        lines = (json.dumps({"id": str(i), "text": text}) + "\n" for i, text in enumerate(texts))
        file.write_text("".join(lines), encoding="utf-8")
        given = [
            any(f.sentiment == "negative" for s in from_result(result) for f in s.findings)
            for result in opine.results("score", "--json", "--model", model, file)
        ]
    counts: dict[str, dict[str, float]] = {}
    for i, language in enumerate(_LANGUAGES):
        pairs = list(zip(complains, given[i * len(rows) : (i + 1) * len(rows)], strict=True))
        noticed = pairs.count((True, True))
        counts[language] = {
            "sentences": len(rows),
            "complaints": sum(complains),
            "noticed": noticed,
            "false_alarms": pairs.count((False, True)),
        }
        counts[language]["of_english"] = round(noticed / max(counts["en"]["noticed"], 1), 3)
    return counts
