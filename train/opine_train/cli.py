"""The opine-train command."""

import argparse
import json
import logging
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel

from . import corpora
from .bundle import Bundle
from .encoding import Encoder
from .export import export
from .fit import fit
from .graph import check_encoder
from .labels import as_result
from .model import BDTF
from .parity import describe
from .recipe import Recipe
from .settings import Schedule, Sizes

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

log = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO)
    try:
        args.run(args)
    except (OSError, ValueError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="opine-train", description="Train opine's model.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    data_help = "folder that holds asote/ and memd/"

    train = commands.add_parser("train", help="train a model and export it as a bundle")
    train.set_defaults(run=_train)
    train.add_argument("--data", type=Path, required=True, help=data_help)
    train.add_argument("--out", type=Path, required=True, help="folder for the bundle")
    train.add_argument("--name", help="the model's name in results (default: the folder's)")
    train.add_argument("--state", type=Path, help="file to resume from (default: OUT.pt)")
    start = train.add_mutually_exclusive_group()
    start.add_argument("--encoder", default=DEFAULT_ENCODER, help="hub name or folder")
    start.add_argument("--from-bundle", type=Path, help="go on from a bundle's weights and sizes")
    for settings in (Schedule, Sizes):
        group = train.add_argument_group(settings.__name__.lower())
        for setting in fields(settings):
            group.add_argument(
                "--" + setting.name.replace("_", "-"),
                type=type(setting.default),
                help=f"{setting.metadata['help']} (default: {setting.default})",
            )

    convert = commands.add_parser("convert", help="write the public data as `opine eval` reads it")
    convert.set_defaults(run=_convert)
    convert.add_argument("--data", type=Path, required=True, help=data_help)
    convert.add_argument("--out", type=Path, required=True, help="folder for the files")

    parity = commands.add_parser("parity", help="refresh the file that holds Go to Python's output")
    parity.set_defaults(run=_parity)
    parity.add_argument("--model", type=Path, required=True, help="a bundle")
    parity.add_argument("file", type=Path, help='JSON lines, each with a "text"')
    return parser


def _given(args: argparse.Namespace, settings: type[Schedule | Sizes]) -> dict[str, Any]:
    values = {setting.name: getattr(args, setting.name) for setting in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _train(args: argparse.Namespace) -> None:
    schedule = Schedule(**_given(args, Schedule))
    recipe = Recipe.read(args.data, schedule)
    torch.manual_seed(schedule.seed)
    if args.from_bundle:
        if _given(args, Sizes):
            raise ValueError("--from-bundle keeps the bundle's sizes: leave the size flags out")
        bundle = Bundle.open(args.from_bundle)
        model, encoder, source = (
            bundle.model(),
            bundle.encoder(),
            bundle.manifest["encoder"]["name"],
        )
    else:
        sizes, source = Sizes(**_given(args, Sizes)), args.encoder
        pretrained = AutoModel.from_pretrained(source)
        check_encoder(pretrained.config)
        pretrained.pooler = None
        model, encoder = BDTF(pretrained, sizes), Encoder.from_pretrained(source, sizes)

    out = args.out.resolve()
    state = args.state or out.with_name(out.name + ".pt")
    state.parent.mkdir(parents=True, exist_ok=True)
    fit(model, encoder, recipe, schedule, state)
    origin = {"name": args.name or out.name, "encoder": source, "schedule": asdict(schedule)}
    manifest = export(model, encoder, recipe, out, origin)
    log.info("wrote %s, threshold %s: %s", args.out, manifest["threshold"], manifest["scores"])


def _convert(args: argparse.Namespace) -> None:
    args.out.mkdir(parents=True, exist_ok=True)
    for name in corpora.ASOTE_SETS:
        for split in ("dev", "test"):
            sentences = corpora.read_asote(args.data / "asote" / name / f"{split}.txt")
            results = (as_result(s, f"{name}-{split}-{i + 1}") for i, s in enumerate(sentences))
            _write_lines(args.out / f"asote-{name}-{split}.jsonl", results)


def _parity(args: argparse.Namespace) -> None:
    with args.file.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    _write_lines(args.file, describe(Bundle.open(args.model), texts))


def _write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    log.info("wrote %s", path)
