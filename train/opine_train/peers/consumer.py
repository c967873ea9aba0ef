"""A plain Python pipeline: confluent-kafka, the same weights in PyTorch, and clickhouse-connect."""

import json
import re
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver import Client
from confluent_kafka import Consumer, Producer
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from ..bundles.bundle import Bundle
from ..network.predict import Predictor

BATCH = 32
_POLL = 500
"""Reviews in one round, which is also as far as sorting by length can look."""
_TABLE = """CREATE TABLE {}.findings (review String, sentence UInt32, aspect String, opinion String,
    sentiment String, confidence Float32) ENGINE = MergeTree ORDER BY review"""


@dataclass(frozen=True)
class Lap:
    reviews: float
    seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Servers:
    brokers: str
    clickhouse_http: str


def sentences_of(text: str) -> list[str]:
    return [s for s in re.split(r"(?<=[.!?])\s+|\n+", text) if s.strip()]


@dataclass(frozen=True)
class Peer:
    predict: Predictor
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
        """Time a backlog from the first record fetched to the last one stored and committed."""
        with _scratch(servers, reviews) as (consumer, database, name):
            done, began = 0, None
            while done < len(reviews):
                if not (messages := consumer.consume(min(_POLL, len(reviews) - done), 10)):
                    continue
                began = began or (time.monotonic(), time.process_time())
                rows = self.rows([json.loads(m.value() or b"") for m in messages])
                database.insert("findings", rows, database=name)
                consumer.commit(asynchronous=False)
                done += len(messages)
            assert began
            return Lap(done, time.monotonic() - began[0], time.process_time() - began[1])


@contextmanager
def _scratch(
    servers: Servers, reviews: Sequence[dict[str, Any]]
) -> Iterator[tuple[Consumer, Client, str]]:
    name, kafka = f"opine_peer_{uuid.uuid4().hex[:8]}", {"bootstrap.servers": servers.brokers}
    admin = AdminClient({**kafka})
    database = clickhouse_connect.get_client(dsn=servers.clickhouse_http)
    admin.create_topics([NewTopic(name, 12, 1)])[name].result()
    consumer = Consumer(
        {**kafka, "group.id": name, "auto.offset.reset": "earliest", "enable.auto.commit": False}
    )
    try:
        database.command(f"CREATE DATABASE {name}")
        database.command(_TABLE.format(name))
        producer = Producer({**kafka})
        for review in reviews:
            producer.produce(name, json.dumps(review), review["id"])
        producer.flush()
        consumer.subscribe([name])
        yield consumer, database, name
    finally:
        consumer.close()
        database.command(f"DROP DATABASE IF EXISTS {name} SYNC")
        admin.delete_topics([name])[name].result()
