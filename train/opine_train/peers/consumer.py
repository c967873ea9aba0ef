"""A plain Python pipeline: confluent-kafka, the same weights in PyTorch, and clickhouse-connect."""

import json
import re
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import clickhouse_connect
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from ..bundles.bundle import Bundle
from ..data.labels import Finding
from ..network.predict import Predictor

BATCH = 32
PARTITIONS = 12
_POLL = 500
"""Reviews in one round, which is also as far as sorting by length can look."""
_TABLE = """CREATE TABLE {}.findings (review String, sentence UInt32, aspect String, opinion String,
    sentiment String, confidence Float32) ENGINE = MergeTree ORDER BY review"""


@dataclass(frozen=True)
class Lap:
    reviews: float
    seconds: float
    cpu_seconds: float
    graph_cpu_seconds: float = 0.0
    """The part of those that ONNX Runtime took, where that was measured."""


@dataclass(frozen=True)
class Servers:
    brokers: str
    clickhouse_http: str


def sentences_of(text: str) -> list[str]:
    return [s for s in re.split(r"(?<=[.!?])\s+|\n+", text) if s.strip()]


@dataclass(frozen=True)
class Peer:
    predict: Callable[[Sequence[str], float], list[list[Finding]]]
    threshold: float
    by_length: bool

    @classmethod
    def of(cls, bundle: Bundle, by_length: bool) -> "Peer":
        predict = Predictor(bundle.model(), bundle.encoder(), bundle.pooling())
        return cls(predict, bundle.manifest["threshold"], by_length)

    def rows(self, reviews: Sequence[dict[str, Any]]) -> list[list[Any]]:
        """Return a row for each finding."""
        every = [(r["id"], i, s) for r in reviews for i, s in enumerate(sentences_of(r["text"]))]
        size = max(len(every), 1) if self.by_length else BATCH  # predict sorts what it is given.
        rows = []
        for start in range(0, len(every), size):
            some = every[start : start + size]
            found = self.predict([s for *_, s in some], self.threshold)
            for (review, i, s), findings in zip(some, found, strict=True):
                for t in findings:
                    terms = s[slice(*t.aspect or (0, 0))], s[slice(*t.phrase)]
                    rows.append([review, i, *terms, t.sentiment, t.confidence])
        return rows

    def run(self, servers: Servers, reviews: Sequence[dict[str, Any]]) -> Lap:
        """Time a backlog of some reviews, in this process."""
        with backlog(servers, reviews) as name:
            return self.consume(servers, name, range(PARTITIONS))

    def consume(
        self,
        servers: Servers,
        name: str,
        partitions: Sequence[int],
        ready: Callable[[], object] = lambda: None,
    ) -> Lap:
        """Time some partitions, from the first record fetched to the last stored and committed.

        ready is called once it is connected.
        """
        database = clickhouse_connect.get_client(dsn=servers.clickhouse_http)
        settings = {"group.id": name, "enable.auto.commit": False}
        consumer = Consumer({"bootstrap.servers": servers.brokers, **settings})
        try:
            own = [TopicPartition(name, partition, OFFSET_BEGINNING) for partition in partitions]
            count = sum(consumer.get_watermark_offsets(partition)[1] for partition in own)
            ready()
            consumer.assign(own)
            done, began = 0, None
            while done < count:
                if not (messages := consumer.consume(min(_POLL, count - done), 10)):
                    continue
                began = began or (time.monotonic(), time.process_time())
                if error := next((m.error() for m in messages if m.error()), None):
                    raise KafkaException(error)
                rows = self.rows([json.loads(m.value() or b"") for m in messages])
                database.insert("findings", rows, database=name)
                consumer.commit(asynchronous=False)
                done += len(messages)
            if not began:
                return Lap(0, 0, 0)
            return Lap(done, time.monotonic() - began[0], time.process_time() - began[1])
        finally:
            consumer.close()


@contextmanager
def backlog(servers: Servers, reviews: Sequence[dict[str, Any]]) -> Iterator[str]:
    """Give the name of a scratch topic that holds the reviews, and of a database for findings."""
    name, kafka = f"opine_peer_{uuid.uuid4().hex[:8]}", {"bootstrap.servers": servers.brokers}
    admin = AdminClient({**kafka})
    database = clickhouse_connect.get_client(dsn=servers.clickhouse_http)
    admin.create_topics([NewTopic(name, PARTITIONS, 1)])[name].result()
    try:
        database.command(f"CREATE DATABASE {name}")
        database.command(_TABLE.format(name))
        producer = Producer({**kafka})
        # Dealt out by length, so that no process gets more text than another.
        for i, review in enumerate(sorted(reviews, key=lambda r: len(r["text"]))):
            producer.produce(name, json.dumps(review), review["id"], partition=i % PARTITIONS)
        producer.flush()
        yield name
    finally:
        database.command(f"DROP DATABASE IF EXISTS {name} SYNC")
        admin.delete_topics([name])[name].result()
