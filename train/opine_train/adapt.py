"""Adapts a bundle to a user's reviews, and refuses a result that is worse than what it had."""

import json
import logging
import random
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .bundles.bundle import Bundle
from .data.behaviour import behaviour_sentences, pass_rates
from .data.labels import Sentence, from_result, unseen
from .data.recipe import Recipe, Source
from .data.reminders import make_reminders, written_reminders
from .finding_scores import FindingScores
from .opine import Opine
from .scores import Scores, score
from .settings import Schedule
from .training import Start

GENTLE = Schedule(epochs=8, batch_size=8, encoder_rate=3e-5, head_rate=1e-4, warmup_steps=10)
"""Rates at which a hundred sentences move a model and do not overwrite it."""

DISTILLING = Schedule(epochs=2, encoder_rate=8e-5, head_rate=4e-4, adversarial=0.0)

_LEAST_SENTENCES = 20
_MOST_HELD_OUT = 2000
_GUARDED_KINDS = ("basic", "no opinion", "two-word complaints")
_GUARDED_FINDINGS = ("plain complaints", "requests")
"""Also guarded in a model of findings. Labels of opinions alone teach it to overlook these."""
_GUARD_POINTS = 10
"""How far the pass rate of a guarded kind may fall."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """The bundle to start from, how to train it, and where the result goes."""

    bundle: Bundle
    schedule: Schedule
    state: Path
    out: Path
    name: str

    def finetune(self, labelled: Sequence[Sentence], held_out: Sequence[Sentence]) -> None:
        self._adapt(Source("own labels", "labelled by the user", labelled), held_out)

    def distil(
        self, opine: Opine, teacher: Bundle, files: Sequence[Path], held_out: Sequence[Sentence]
    ) -> None:
        """Without held-out labels, the measure is agreement with the teacher."""
        if self.bundle.finds_facts and not teacher.finds_facts:
            raise ValueError(
                f"{teacher.folder} finds only opinions, and would teach the model to miss facts "
                "and requests\nTry: a teacher from today's `make model-large`"
            )
        labelled = _teachers_labels(opine, teacher, files, self.state)
        source = Source("own reviews", f"model-labelled by {teacher.manifest['name']}", labelled)
        self._adapt(source, held_out, teacher.manifest["threshold"])

    def _adapt(self, source: Source, held_out: Sequence[Sentence], sure: float = 0) -> None:
        sentences = unseen(source.sentences, [*held_out, *behaviour_sentences()])
        if len(sentences) < _LEAST_SENTENCES:
            raise ValueError(
                f"{len(sentences)} sentences are too few: {_LEAST_SENTENCES} are needed"
            )
        if not held_out:
            random.Random(0).shuffle(sentences)
            count = min(len(sentences) // 5, _MOST_HELD_OUT)
            held_out = [
                replace(s, findings=tuple(t for t in s.findings if t.confidence >= sure))
                for s in sentences[:count]
            ]
            sentences = sentences[count:]
        if not any(f.aspect or f.kind for s in held_out for f in s.findings):
            raise ValueError("the held-out sentences have no finding, so no model can be judged")
        log.info("training on %d sentences, judging on %d others", len(sentences), len(held_out))

        everyday = make_reminders(sentences)
        if self.bundle.finds_facts:
            everyday += written_reminders()
        reminders = unseen(everyday, [*held_out, *behaviour_sentences()])
        recipe = Recipe(
            [replace(source, sentences=sentences), Source("reminders", "generated", reminders)],
            tune={},
            report={"held out": list(held_out)},
            fragments=min(len(sentences) // 10, 600),
            fragment_sources=sentences,
            wishes=not self.bundle.finds_facts,
        )
        with tempfile.TemporaryDirectory() as folder:
            start = Start.from_bundle(self.bundle)
            start.train(recipe, self.schedule, self.state, Path(folder), self.name)
            self.state.unlink()
            _compare(self.bundle, Bundle.open(Path(folder)), held_out)
            shutil.copytree(folder, self.out, dirs_exist_ok=True, copy_function=shutil.copyfile)
        self.out.chmod(0o755)


def _teachers_labels(
    opine: Opine, teacher: Bundle, files: Sequence[Path], state: Path
) -> list[Sentence]:
    """Score the files with the teacher, or read what an interrupted run saved beside its state."""
    stamp = [teacher.manifest["files"], [[f.stat().st_size, f.stat().st_mtime] for f in files]]
    saved = state.with_suffix(".labels.json")
    kept = json.loads(saved.read_bytes()) if saved.exists() else {}
    if kept.get("stamp") != stamp:
        log.info("labelling with %s", teacher.manifest["name"])
        kept = {"stamp": stamp, "results": list(opine.label(teacher.folder, files))}
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.with_suffix(".partial").write_text(json.dumps(kept), encoding="utf-8")
        saved.with_suffix(".partial").replace(saved)
    return [sentence for result in kept["results"] for sentence in from_result(result)]


def _measure(
    bundle: Bundle, held_out: Sequence[Sentence]
) -> tuple[Scores | FindingScores, dict[str, float]]:
    served, threshold = bundle.predictor(), bundle.manifest["threshold"]
    found = served.answer(held_out, threshold)
    return score(held_out, found, threshold), pass_rates(served, threshold)


def _compare(old: Bundle, new: Bundle, held_out: Sequence[Sentence]) -> None:
    (before, passed_before), (after, passed_after) = (_measure(b, held_out) for b in (old, new))
    guarded = _GUARDED_KINDS + (_GUARDED_FINDINGS if old.finds_facts else ())
    rows = [
        ("held-out precision", before.precision, after.precision),
        ("held-out recall", before.recall, after.recall),
        ("held-out F1", before.f1, after.f1),
        *((f"passed: {kind}", passed_before[kind], passed_after[kind]) for kind in guarded),
    ]
    print(f"{'':28}{'BEFORE':>8}{'AFTER':>8}")
    for title, was, now in rows:
        print(f"{title:28}{was:8.1f}{now:8.1f}")

    faults = [
        f"fails more {kind!r} sentences"
        for kind in guarded
        if passed_after[kind] < passed_before[kind] - _GUARD_POINTS
    ]
    if after.f1 < before.f1:
        faults.insert(0, f"scores lower on the {len(held_out)} held-out sentences")
    if faults:
        raise ValueError(
            f"the new model {' and '.join(faults)}, so no bundle was written\n"
            "Try: check the labels, label more sentences, or lower --epochs"
        )
