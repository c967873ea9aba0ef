"""The fastest Python that a user could write: opine's int8 graph, in a process on each core."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from threading import Barrier
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ..bundles.bundle import Bundle
from ..data.labels import Finding
from ..network.encoding import Encoder, Window
from ..network.model import INVALID
from ..network.predict import LONGEST_PHRASE, POOLED_FLOOR, choose, read_rectangle
from ..network.rivals import Pooling
from .consumer import PARTITIONS, Lap, Peer, Servers, backlog

_BATCH_TOKENS = 512
"""As in opine. A batch of this size stays in a core's cache, and needs hardly any padding."""

_WARM_REVIEWS = 16
_START_SECONDS = 600


@dataclass
class Graph:
    """A bundle's int8 graph on one thread."""

    session: onnxruntime.InferenceSession
    cpu_seconds: float = 0.0

    @classmethod
    def of(cls, bundle: Bundle) -> "Graph":
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        path = bundle.folder / bundle.manifest["graphs"]["int8"]
        return cls(onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]))

    def run(self, windows: Sequence[Window], encoder: Encoder) -> list[NDArray[Any]]:
        tokens, words = [w.token_ids for w in windows], [w.word_tokens for w in windows]
        feed = {
            "token_ids": _padded(tokens, encoder.special.pad, 0),
            "token_counts": np.array([len(row) for row in tokens], np.int64),
            "word_tokens": _padded(words, 0, encoder.sizes.min_side),
            "word_counts": np.array([len(row) for row in words], np.int64),
        }
        began = time.process_time()
        outputs: list[NDArray[Any]] = self.session.run(None, feed)
        self.cpu_seconds += time.process_time() - began
        return outputs


def _padded(rows: list[list[int]], pad: int, least: int) -> NDArray[np.int64]:
    length = max(least, *map(len, rows))
    return np.array([row + [pad] * (length - len(row)) for row in rows], np.int64)


def _sorted_batches(owned: list[tuple[int, Window]]) -> Iterator[list[tuple[int, Window]]]:
    batch: list[tuple[int, Window]] = []
    for owner, window in sorted(owned, key=lambda o: (len(o[1].token_ids), len(o[1].words))):
        if batch and (len(batch) + 1) * len(window.token_ids) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append((owner, window))
    if batch:
        yield batch


@dataclass(frozen=True)
class _QuickPredictor:
    """Gives what a Predictor does, without PyTorch and in batches that are cut by their tokens."""

    graph: Graph
    encoder: Encoder
    pooling: Pooling | None

    def __call__(self, texts: Sequence[str], threshold: float) -> list[list[Finding]]:
        rectangles = self._rectangles(texts, POOLED_FLOOR if self.pooling else threshold)
        return choose(rectangles, len(texts), threshold, self.pooling, self.encoder.sizes.argmax)

    def _rectangles(
        self, texts: Sequence[str], floor: float
    ) -> Iterator[tuple[int, Finding, list[float]]]:
        owned = [(i, w) for i, text in enumerate(texts) for w in self.encoder.windows(text)]
        for batch in _sorted_batches(owned):
            boxes, values, *names = self.graph.run([w for _, w in batch], self.encoder)
            sure = 1 - values[..., INVALID] > floor
            if names:
                sure &= boxes[..., 3] - boxes[..., 1] < LONGEST_PHRASE
            rows = sure.nonzero()[0].tolist()
            named = names[0][sure].tolist() if names else [None] * len(rows)
            found = zip(rows, boxes[sure].tolist(), values[sure].tolist(), named, strict=True)
            for row, box, classes, name in found:
                owner, window = batch[row]
                if finding := read_rectangle(window, box, classes, name, semeval=False):
                    yield owner, finding, classes


def peer_of(bundle: Bundle) -> tuple[Peer, Graph]:
    """Return what one process runs, and its graph."""
    graph = Graph.of(bundle)
    predict = _QuickPredictor(graph, bundle.encoder(), bundle.pooling())
    return Peer(predict, bundle.manifest["threshold"], by_length=True), graph


@cache
def _warm_peer(folder: Path, texts: tuple[str, ...]) -> tuple[Peer, Graph]:
    peer, graph = peer_of(Bundle.open(folder))
    peer.rows([{"id": "", "text": text} for text in texts])
    return peer, graph


def _consume(
    folder: Path, texts: tuple[str, ...], servers: Servers, name: str, own: range, start: Barrier
) -> Lap:
    peer, graph = _warm_peer(folder, texts)
    before = graph.cpu_seconds
    lap = peer.consume(servers, name, own, ready=lambda: start.wait(_START_SECONDS))
    return replace(lap, graph_cpu_seconds=graph.cpu_seconds - before)


@contextmanager
def processes(
    bundle: Bundle, cores: int, servers: Servers, reviews: Sequence[dict[str, Any]]
) -> Iterator[Callable[[], Lap]]:
    """Give a function that times a backlog of the reviews. Starting and loading are not timed."""
    cores, context = min(cores, PARTITIONS), multiprocessing.get_context("spawn")
    texts = tuple(review["text"] for review in reviews[:_WARM_REVIEWS])
    with context.Manager() as manager, ProcessPoolExecutor(cores, context) as pool:

        def run() -> Lap:
            start = manager.Barrier(cores)
            with backlog(servers, reviews) as name:
                consume = partial(_consume, bundle.folder, texts, servers, name, start=start)
                laps = list(pool.map(consume, (range(i, PARTITIONS, cores) for i in range(cores))))
            return Lap(
                sum(lap.reviews for lap in laps),
                max(lap.seconds for lap in laps),
                sum(lap.cpu_seconds for lap in laps),
                sum(lap.graph_cpu_seconds for lap in laps),
            )

        yield run
