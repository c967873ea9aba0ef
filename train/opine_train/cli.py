"""The opine-train command line."""

import logging
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

import transformers

from . import adapt, commands
from .data.download import GITHUB_FILES
from .flags import add_flags
from .settings import (
    FINDINGS_SCHEDULE,
    NAMED_SIZES,
    FindingsMix,
    LanguagesMix,
    Mix,
    Schedule,
    Sizes,
)
from .training import SMALL_ENCODER


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO)
    transformers.logging.set_verbosity(logging.ERROR)
    try:
        args.run(args)
    except (OSError, ValueError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Error: interrupted. The same command resumes.", file=sys.stderr)
        return 1
    return 0


def _parser() -> ArgumentParser:
    data, bundle, opine, own = (ArgumentParser(add_help=False) for _ in range(4))
    data.add_argument("--data", type=Path, required=True, help="folder of the public data")
    bundle.add_argument("--out", type=Path, required=True, help="folder for the new bundle")
    bundle.add_argument("--name", help="the model's name in results (default: the folder's)")
    bundle.add_argument("--state", type=Path, help="file to resume from (default: OUT.pt)")
    opine.add_argument("--opine", help="the opine binary (default: on PATH, or bin/opine)")
    own.add_argument(
        "--model", type=Path, required=True, help="the bundle to start from, such as infer/builtin"
    )
    own.add_argument(
        "--held-out",
        type=Path,
        action="append",
        help="labels to judge by (default: a fifth of the sentences)",
    )

    parser = ArgumentParser(prog="opine-train", description="Train opine's model.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: Callable[[Namespace], None], text: str, *parents: ArgumentParser
    ) -> ArgumentParser:
        added = subparsers.add_parser(name, help=text, description=text, parents=parents)
        added.set_defaults(run=run)
        return added

    c = command("finetune", commands.finetune, "train a bundle on your labels", own, bundle, opine)
    c.add_argument("files", type=Path, nargs="+", help="corrected sheets, or results as JSON lines")
    add_flags(c, adapt.GENTLE)

    c = command("distil", commands.distil, "train a bundle on your reviews", own, bundle, opine)
    c.add_argument("--teacher", type=Path, required=True, help="the bundle that labels them")
    c.add_argument("files", type=Path, nargs="+", help="reviews, as `opine score` reads them")
    add_flags(c, adapt.DISTILLING)

    c = command("download", commands.download_data, "fetch the public labelled data", data)
    c.add_argument("--server", default=GITHUB_FILES, help="a mirror (default: %(default)s)")

    c = command(
        "train", commands.train, "train a model of opinions on the public data", data, bundle
    )
    start = c.add_mutually_exclusive_group()
    start.add_argument("--encoder", default=SMALL_ENCODER, help="hub name or folder")
    start.add_argument("--from-bundle", type=Path, help="go on from a bundle's weights and sizes")
    c.add_argument("--labels", type=Path, help="also train on what `label` wrote")
    c.add_argument("--sizes", choices=NAMED_SIZES, default="slim", help="defaults of the sizes")
    add_flags(c, Schedule())
    add_flags(c, Mix())
    add_flags(c, Sizes())

    c = command("findings", commands.train_findings, "teach a bundle findings", data, bundle)
    c.add_argument("--from-bundle", type=Path, required=True, help="the bundle to go on from")
    _add_findings_flags(c)

    c = command("languages", commands.train_languages, "train for seven languages", data, bundle)
    c.add_argument("--english", type=Path, required=True, help="the bundle that guides it")
    c.add_argument("--from-bundle", type=Path, help="a multilingual bundle to go on from")
    c.add_argument("--language-labels", type=Path, help="as --labels, in the other languages")
    c.add_argument("--portuguese-dev", type=Path, help="labels on M-ABSA's dev set, to report on")
    _add_findings_flags(c)
    add_flags(c, LanguagesMix())

    c = command("label", commands.label, "let a teacher label the public reviews", data, opine)
    c.add_argument("--teacher", type=Path, required=True, help="a bundle")
    c.add_argument("--out", type=Path, required=True, help="the file to write or go on with")

    c = command("reproduce", commands.reproduce_papers, "run the papers' experiments", data)
    c.add_argument("--results", type=Path, required=True, help="JSON file to write or go on with")
    c.add_argument("--work", type=Path, default=Path("build"), help="folder for training states")
    c.add_argument("--only", default="", help="run the experiments with this in their title")
    c.add_argument("--document", type=Path, help="a Markdown file whose table to rewrite")

    c = command("convert", commands.convert, "write the public data as `opine eval` reads it", data)
    c.add_argument("--out", type=Path, required=True, help="folder for the files")
    c.add_argument("--language-labels", type=Path, help="as for `languages`")
    c.add_argument("--portuguese-dev", type=Path, help="as for `languages`")

    c = command("m-absa", commands.m_absa, "compare languages on the same sentences", data, opine)
    c.add_argument("--model", required=True, help="as for `opine score`")

    c = command("parity", commands.parity, "refresh the file that holds Go to Python's output")
    c.add_argument("--model", type=Path, required=True, help="a bundle")
    c.add_argument("file", type=Path, help='JSON lines, each with a "text"')

    c = command("bench", commands.bench, "measure opine beside pipelines in Python", opine)
    c.add_argument("--model", type=Path, required=True, help="a bundle")
    c.add_argument("--reviews", type=int, default=500, help="how many (default: %(default)s)")
    c.add_argument("--seconds", type=float, default=10, help="as for `opine bench`")
    c.add_argument("--rounds", type=int, default=3, help="of each close comparison (default: 3)")
    c.add_argument("--backlog", type=int, default=15000, help="reviews for feed (default: 15000)")
    c.add_argument("--release", metavar="PROGRAM", help="an earlier opine, to compare feed with")
    c.add_argument("file", type=Path, help="reviews, as `opine publish` reads them")
    return parser


def _add_findings_flags(c: ArgumentParser) -> None:
    c.add_argument("--labels", type=Path, help="more labels on the public reviews, as offsets")
    c.add_argument("--written", type=Path, help="more labelled sentences, with their text")
    c.add_argument("--problems", type=Path, help="groups of complaints, to train the vectors on")
    add_flags(c, FINDINGS_SCHEDULE)
    add_flags(c, FindingsMix())
