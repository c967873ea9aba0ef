"""What each command of opine-train does with its arguments."""

import json
import logging
from argparse import Namespace
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from . import adapt, papers
from .bundles.bundle import MANIFEST, Bundle
from .bundles.parity import describe
from .data.convert import evaluation_sets, language_sets
from .data.download import download, publishers
from .data.findings_recipe import findings_recipe
from .data.labels import as_result
from .data.languages_recipe import languages_recipe, vocabulary_texts
from .data.model_labels import write_model_labels
from .data.public import public_recipe
from .flags import with_flags
from .network.guide import Guide
from .opine import Opine
from .parallel import complaints_noticed
from .reproduce import reproduce, table, update_table
from .settings import (
    FINDINGS_SCHEDULE,
    NAMED_SIZES,
    FindingsMix,
    LanguagesMix,
    Mix,
    Schedule,
    Sizes,
)
from .training import Start

log = logging.getLogger(__name__)


def train(args: Namespace) -> None:
    schedule, sizes = with_flags(args, Schedule()), with_flags(args, NAMED_SIZES[args.sizes])
    if args.from_bundle and sizes != Sizes():
        raise ValueError("--from-bundle keeps the bundle's sizes: leave the size flags out")
    state, out, name = _destination(args)
    recipe = public_recipe(_data(args), with_flags(args, Mix()), args.labels)
    if args.from_bundle:
        start = Start.from_bundle(Bundle.open(args.from_bundle))
        if start.model.namer:
            raise ValueError(
                f"{args.from_bundle} finds facts and requests, which this data would teach it to "
                "miss\nTry: opine-train findings, with the same --from-bundle"
            )
    else:
        start = Start.from_encoder(args.encoder, sizes, schedule.seed)
    _print_scores(start.train(recipe, schedule, state, out, name), args.out)


def train_findings(args: Namespace) -> None:
    schedule, mix = with_flags(args, FINDINGS_SCHEDULE), with_flags(args, FindingsMix())
    state, out, name = _destination(args)
    start = Start.from_bundle(Bundle.open(args.from_bundle)).for_findings(schedule.seed)
    recipe = findings_recipe(_data(args), mix, args.labels, args.written, args.problems)
    _print_scores(start.train(recipe, schedule, state, out, name), args.out)


def train_languages(args: Namespace) -> None:
    schedule, data = with_flags(args, FINDINGS_SCHEDULE), _data(args)
    state, out, name = _destination(args)
    mixes = with_flags(args, FindingsMix()), with_flags(args, LanguagesMix())
    recipe = findings_recipe(data, mixes[0], args.labels, args.written, args.problems)
    recipe = languages_recipe(recipe, data, mixes[1], args.language_labels, args.portuguese_dev)
    english = Bundle.open(args.english)
    if args.from_bundle:
        start = Start.from_bundle(Bundle.open(args.from_bundle))
    else:
        start = Start.for_languages(english, vocabulary_texts(recipe, data))
    guide = Guide(english.model(), english.encoder())
    _print_scores(start.train(recipe, schedule, state, out, name, guide), args.out)


def finetune(args: Namespace) -> None:
    opine, job = Opine.find(args.opine), _job(args, adapt.GENTLE)
    job.finetune(opine.labels(args.files), opine.labels(args.held_out) if args.held_out else [])
    log.info("wrote %s", args.out)


def distil(args: Namespace) -> None:
    opine, job = Opine.find(args.opine), _job(args, adapt.DISTILLING)
    held_out = opine.labels(args.held_out) if args.held_out else []
    job.distil(opine, Bundle.open(args.teacher), args.files, held_out)
    log.info("wrote %s", args.out)


def label(args: Namespace) -> None:
    write_model_labels(Opine.find(args.opine), args.teacher, _data(args), args.out)


def reproduce_papers(args: Namespace) -> None:
    rows = [row for row in papers.ROWS if args.only.lower() in row.title.lower()]
    if not rows:
        raise ValueError(f"no experiment has {args.only!r} in its title")
    try:
        reproduce(rows, _data(args), args.results, args.work)
    finally:
        if args.document:
            update_table(papers.ROWS, args.results, args.document)
    print(table(rows, args.results), end="")


def download_data(args: Namespace) -> None:
    download(publishers(), args.data, args.server)


def convert(args: Namespace) -> None:
    data = _data(args)
    args.out.mkdir(parents=True, exist_ok=True)
    languages = language_sets(data, args.language_labels, args.portuguese_dev)
    for name, reviews in chain(evaluation_sets(data), languages):
        results = (as_result(review, f"{name}-{i + 1}") for i, review in enumerate(reviews))
        _write_lines(args.out / f"{name}.jsonl", results)


def m_absa(args: Namespace) -> None:
    print(json.dumps(complaints_noticed(Opine.find(args.opine), args.model, _data(args)), indent=1))


def parity(args: Namespace) -> None:
    with args.file.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    _write_lines(args.file, describe(Bundle.open(args.model), texts))


def bench(args: Namespace) -> None:
    if min(args.reviews, args.rounds, args.backlog) < 1:
        raise ValueError("--reviews, --rounds and --backlog must be at least 1")
    try:
        from .peers.compare import Plan, compare
    except ModuleNotFoundError as error:
        raise ValueError(f"{error}\nTry: pip install './train[peers]'") from error
    opine, bundle = Opine.find(args.opine), Bundle.open(args.model)
    release = Opine.find(args.release) if args.release else None
    plan = Plan(args.reviews, args.seconds, args.rounds, args.backlog)
    print(json.dumps(compare(opine, release, bundle, args.file, plan), indent=1))


def _print_scores(manifest: dict[str, Any], out: Path) -> None:
    log.info("wrote %s", out)
    shown = ("threshold", "scores", "behaviour", "vectors")
    print(json.dumps({key: manifest[key] for key in shown if key in manifest}, indent=1))


def _data(args: Namespace) -> Path:
    data: Path = args.data
    if not data.is_dir():
        raise ValueError(f"there is no folder {data}\nTry: opine-train download --data {data}")
    return data


def _destination(args: Namespace) -> tuple[Path, Path, str]:
    """Return the state file, the bundle's folder and its name."""
    out: Path = args.out.resolve()
    if out.is_file() or (any(out.glob("*")) and not any(out.glob("*.onnx"))):
        raise ValueError(f"{args.out} holds something other than a bundle with its {MANIFEST}")
    return args.state or out.with_name(out.name + ".pt"), out, args.name or out.name


def _job(args: Namespace, defaults: Schedule) -> adapt.Job:
    if args.out.resolve() == args.model.resolve():
        raise ValueError("--out must be another folder than --model")
    return adapt.Job(Bundle.open(args.model), with_flags(args, defaults), *_destination(args))


def _write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
