import json

import pytest

from opine_train.bundles.bundle import Bundle
from opine_train.cli import main
from opine_train.peers import fastest
from opine_train.peers.consumer import Peer

REVIEWS = [
    {"id": "a", "text": "The screen is beautiful. We arrived on a Tuesday."},
    {"id": "b", "text": "The service was slow."},
]


@pytest.mark.parametrize("kind", ["arrival_order", "sorted", "fastest"])
def test_a_peer_does_the_whole_work(builtin, kind):
    bundle = Bundle.open(builtin)
    peer = fastest.peer_of(bundle)[0] if kind == "fastest" else Peer.of(bundle, kind == "sorted")
    said = [["a", 0, "screen", "beautiful", "positive"], ["b", 0, "service", "slow", "negative"]]
    assert [row[:5] for row in peer.rows(REVIEWS * 12)] == said * 12


def test_bench_gives_each_peer_beside_opine(builtin, opine, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("GOMAXPROCS", "1")
    file = tmp_path / "reviews.jsonl"
    file.write_text("".join(json.dumps(review) + "\n" for review in REVIEWS))
    flags = ["--model", str(builtin), "--opine", opine, "--seconds", "0.2"]
    flags += ["--release", opine, "--rounds", "1", "--backlog", "20"]
    assert main(["bench", str(file), *flags]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["sample"] == {"reviews": 2, "sentences": 3}
    quickest = report["peers"].pop("python_fastest")
    assert 0 < quickest["share_of_cpu_in_the_graph"] < 1
    assert quickest["times_opines_cpu"] == quickest["rounds"][0]["times_opines_cpu"] > 0
    assert list(report["peers"]) == ["python_arrival_order", "python_sorted", "paper_sizes"]
    for peer in report["peers"].values():
        ratio = report["pipeline"] / peer["speed"]
        assert peer["opine_times_faster"] == pytest.approx(ratio, rel=0.05)
    for ratios, runs, base in (
        ("feed_beside_the_release", "today", "release"),
        ("feed_at_ten_times_the_backlog", "ten_times_the_backlog", "today"),
    ):
        (run,), (other,) = report["feed_runs"][runs], report["feed_runs"][base]
        ratio = run["feed_per_cpu_second"] / other["feed_per_cpu_second"]
        assert report[ratios]["feed_per_cpu_second"] == pytest.approx(ratio, abs=0.001)
