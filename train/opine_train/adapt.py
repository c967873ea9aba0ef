"""Adapts a bundle to a user's reviews, and refuses a result that is worse than what it had."""

import json
import logging
import random
import shutil
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from .bundles.bundle import Bundle
from .checks import compare, measure
from .data.behaviour import behaviour_sentences
from .data.labels import Sentence, from_result, unseen
from .data.recipe import Recipe, Source
from .data.reminders import counterweights, make_reminders
from .fit import fit
from .opine import Opine
from .settings import Schedule
from .training import Start

GENTLE = Schedule(epochs=8, batch_size=8, encoder_rate=3e-5, head_rate=1e-4, warmup_steps=10)
"""Rates at which a hundred sentences move a model and do not overwrite it."""

DISTILLING = Schedule(epochs=2, encoder_rate=8e-5, head_rate=4e-4, adversarial=0.0)

_LEAST_SENTENCES = 20
_MOST_HELD_OUT = 2000
_KEPT_SHARES = (0.7, 0.4)
"""How far fine-tuned weights stay from the old ones. Going part of the way learns most of what a
few labels teach, and forgets much less (Wortsman et al. 2022, arXiv 2109.01903)."""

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
        self._adapt(Source("own labels", "labelled by the user", labelled), held_out, _KEPT_SHARES)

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
        self._adapt(source, held_out, (1.0,), teacher.manifest["threshold"])

    def _adapt(
        self,
        source: Source,
        held_out: Sequence[Sentence],
        kept_shares: Sequence[float],
        sure: float = 0,
    ) -> None:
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

        judging = [*held_out, *behaviour_sentences()]
        reminders = [Source("reminders", "generated", unseen(make_reminders(sentences), judging))]
        if self.bundle.finds_facts:
            reminders += counterweights(sentences, judging)
        recipe = Recipe(
            [replace(source, sentences=sentences), *reminders],
            tune={},
            report={"held out": list(held_out)},
            fragments=min(len(sentences) // 10, 600),
            fragment_sources=sentences,
            wishes=not self.bundle.finds_facts,
        )
        self._train(recipe, held_out, kept_shares)

    def _train(
        self, recipe: Recipe, held_out: Sequence[Sentence], kept_shares: Sequence[float]
    ) -> None:
        """Train once. Of the models that keep a share of that change, write the first to pass."""
        start = Start.from_bundle(self.bundle)
        before = deepcopy(start.model.state_dict())
        fit(start.model, start.encoder, recipe, self.schedule, self.state)
        self.state.unlink()
        after, old = deepcopy(start.model.state_dict()), measure(self.bundle, held_out)
        faults: list[str] = []
        for share in kept_shares:
            if faults:
                log.info("that model %s: trying one that is closer to the old", faults[0])
            start.model.load_state_dict({k: before[k].lerp(after[k], share) for k in before})
            with tempfile.TemporaryDirectory() as folder:
                start.write(recipe, self.schedule, Path(folder), self.name)
                faults = compare(old, measure(Bundle.open(Path(folder)), held_out))
                if not faults:
                    shutil.copytree(
                        folder, self.out, dirs_exist_ok=True, copy_function=shutil.copyfile
                    )
                    self.out.chmod(0o755)
                    return
        raise ValueError(
            f"the new model {' and '.join(faults)}, so no bundle was written\n"
            "Try: check the labels, label more sentences, or lower --epochs"
        )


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
