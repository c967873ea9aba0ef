"""Runs `opine bench` and its peers on the same reviews, servers and cores."""

import json
import logging
import random
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from transformers import BertConfig, BertModel

from ..bundles.bundle import Bundle
from ..network.encoding import Encoder
from ..network.model import BDTF
from ..network.predict import Predictor
from ..opine import Opine
from ..settings import NAMED_SIZES
from .consumer import Lap, Peer, Servers, sentences_of

_PAPER_BATCH = 4
"""The authors' batch size."""

log = logging.getLogger(__name__)


def compare(opine: Opine, bundle: Bundle, file: Path, count: int, seconds: float) -> dict[str, Any]:
    """Return opine's report on a random sample of a file, with the peers' figures added."""
    reviews = [r for r in opine.results("publish", file, "--dry-run", "--json") if r.get("text")]
    reviews = random.Random(1).sample(reviews, min(count, len(reviews)))
    with TemporaryDirectory() as folder, opine.servers() as addresses:
        sample = Path(folder) / "sample.jsonl"
        sample.write_text("".join(json.dumps(r) + "\n" for r in reviews), encoding="utf-8")
        flags = "--brokers", addresses["brokers"], "--clickhouse", addresses["clickhouse"]
        flags_of_model = "--model", bundle.folder, "--device", "cpu", "--seconds", seconds
        (report,) = opine.results("bench", sample, "--json", *flags, *flags_of_model)
        torch.set_num_threads(report["machine"]["cores"])
        torch.set_flush_denormal(True)
        servers = Servers(addresses["brokers"], addresses["clickhouse_http"])
        laps = {}
        for name, by_length in (("python_arrival_order", False), ("python_sorted", True)):
            log.info("measuring %s", name)
            peer = Peer.of(bundle, by_length)
            peer.rows(reviews[:8])
            laps[name] = peer.run(servers, reviews)
    log.info("measuring paper_sizes")
    laps["paper_sizes"] = _paper_sizes(bundle.encoder(), reviews, 4 * seconds)
    # The peers split sentences more crudely, so they are credited with as many as opine finds.
    length = report["sample"]["sentences"] / report["sample"]["reviews"]
    report["peers"] = {
        name: {
            "speed": round(lap.reviews * length / lap.seconds, 2),
            "opine_times_faster": round(report["pipeline"] / length * lap.seconds / lap.reviews, 2),
            "cpu_hours_per_million_reviews": round(lap.cpu_seconds / lap.reviews / 3600 * 1e6, 1),
        }
        for name, lap in laps.items()
    }
    return report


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
