"""Runs `opine bench` and its peers on the same reviews, servers and cores."""

import logging
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low
from typing import Any

import torch
from transformers import BertConfig, BertModel

from ..bundles.bundle import Bundle
from ..network.encoding import Encoder
from ..network.model import BDTF
from ..network.predict import Predictor
from ..opine import Opine
from ..settings import NAMED_SIZES
from . import fastest
from .consumer import Lap, Peer, Servers, sentences_of
from .feed import Bench, measure_feed

_PAPER_BATCH = 4
"""The authors' batch size."""

_PYTORCH_PEERS = {"python_arrival_order": (False, 100), "python_sorted": (True, 500)}
"""Whether each sorts by length, and the most reviews that it gets, since they are slow."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """How much to measure."""

    reviews: int
    seconds: float
    rounds: int
    """How often opine takes turns with the fastest peer, and with the release."""
    backlog: int
    """In reviews, for the stage feed."""


def compare(
    opine: Opine, release: Opine | None, bundle: Bundle, file: Path, plan: Plan
) -> dict[str, Any]:
    """Return opine's report on a random sample of a file, with the peers' figures added."""
    reviews = [r for r in opine.results("publish", file, "--dry-run", "--json") if r.get("text")]
    reviews = random.Random(1).sample(reviews, min(plan.reviews, len(reviews)))
    with opine.servers() as addresses:
        flags = "--brokers", addresses["brokers"], "--clickhouse", addresses["clickhouse"]
        today = Bench(opine, (*flags, "--model", bundle.folder))
        servers = Servers(addresses["brokers"], addresses["clickhouse_http"])
        each_once = "--sample", len(reviews), "--backlog", len(reviews)

        log.info("measuring opine")
        stages = "model,pipeline,delay,unbucketed"
        report = today.run(reviews, stages, "--seconds", plan.seconds, *each_once)
        sample, cores = report["sample"], report["machine"]["cores"]

        turns = []
        with fastest.processes(bundle, cores, servers, reviews) as run_fastest:
            for _ in range(plan.rounds):
                log.info("measuring opine, and then python_fastest")
                turns.append((today.run(reviews, "pipeline", *each_once), run_fastest()))
        peers = {"python_fastest": _median_figures(turns, sample)}

        torch.set_num_threads(cores)
        torch.set_flush_denormal(True)
        for name, (by_length, most) in _PYTORCH_PEERS.items():
            log.info("measuring %s", name)
            peer = Peer.of(bundle, by_length)
            peer.rows(reviews[:8])
            share = _length(reviews[:most]) / _length(reviews)
            lap = replace(peer.run(servers, reviews[:most]), reviews=share * len(reviews))
            peers[name] = _figures(report, lap, sample)
        log.info("measuring paper_sizes")
        lap = _paper_sizes(bundle.encoder(), reviews, 2 * plan.seconds)
        peers["paper_sizes"] = _figures(report, lap, sample)

        released = Bench(release, flags) if release else None
        feed = measure_feed(today, released, reviews, plan.backlog, report["pipeline"], plan.rounds)
    return report | feed | {"peers": peers}


def _length(reviews: Sequence[dict[str, Any]]) -> int:
    return sum(len(review["text"]) for review in reviews)


def _figures(opine: dict[str, Any], peer: Lap, sample: dict[str, int]) -> dict[str, Any]:
    """The peers split sentences more crudely, so they are credited with as many as opine finds."""
    speed = peer.reviews * sample["sentences"] / sample["reviews"] / peer.seconds
    cpu_hours = peer.cpu_seconds / peer.reviews / 3600 * 1e6
    figures = {
        "speed": speed,
        "opine_times_faster": opine["pipeline"] / speed,
        "cpu_hours_per_million_reviews": cpu_hours,
        "times_opines_cpu": cpu_hours / opine["cpu_hours_per_million_reviews"],
    }
    if peer.graph_cpu_seconds:
        figures["share_of_cpu_in_the_graph"] = peer.graph_cpu_seconds / peer.cpu_seconds
    return {name: float(f"{figure:.3g}") for name, figure in figures.items()}


def _median_figures(
    turns: Sequence[tuple[dict[str, Any], Lap]], sample: dict[str, int]
) -> dict[str, Any]:
    rounds = [_figures(opine, peer, sample) for opine, peer in turns]
    return {name: median_low(r[name] for r in rounds) for name in rounds[0]} | {"rounds": rounds}


def _paper_sizes(small: Encoder, reviews: Sequence[dict[str, Any]], seconds: float) -> Lap:
    """Time the model alone, on BERT-base. Its weights are random, as only speed counts."""
    sizes = NAMED_SIZES["paper"]
    bert = BertModel(
        BertConfig(vocab_size=small.tokenizer.get_vocab_size()), add_pooling_layer=False
    )
    predict = Predictor(BDTF(bert, sizes).eval(), Encoder(small.tokenizer, small.special, sizes))
    texts = [sentence for review in reviews for sentence in sentences_of(review["text"])]
    random.Random(1).shuffle(texts)
    predict(texts[:1])
    began, cpu, done = time.monotonic(), time.process_time(), 0
    while done < len(texts) and (not done or time.monotonic() < began + seconds):
        done += len(predict(texts[done : done + _PAPER_BATCH]))
    share = len(reviews) * done / len(texts)
    return Lap(share, time.monotonic() - began, time.process_time() - cpu)
