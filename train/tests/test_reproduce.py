import json
from pathlib import Path

from conftest import SEED

from opine_train import papers, reproduce
from opine_train.data import corpora
from opine_train.settings import Schedule, Sizes


def test_an_experiment_runs_once_and_stands_beside_the_published_figure(toy_arguments, tmp_path):
    data, encoder = Path(toy_arguments[2]), toy_arguments[4]
    experiment = papers.Experiment(
        "toy",
        lambda data, split, name: corpora.asote(data, split.replace("test", "dev"), [name]),
        ("15res",),
        encoder,
        Sizes(table_width=24, overall=False),
        Schedule(
            epochs=8,
            warmup_steps=10,
            encoder_rate=1e-3,
            head_rate=5e-3,
            adversarial=0,
            seed=int(SEED),
        ),
    )
    rows, results = [papers.Row("Toy", experiment, (66.12,))], tmp_path / "results.json"
    assert "| Toy |  |  | not run (66.12) |  |  |" in reproduce.table(rows, results)
    reproduce.reproduce(rows, data, results, tmp_path)
    f1 = json.loads(results.read_text())["toy, 15res"]["test"]
    assert f1 > 50

    reproduce.reproduce(rows, tmp_path / "no data", results, tmp_path)
    document = tmp_path / "model.md"
    document.write_text("Before\n\n| Experiment | old |\n| --- |\n\nAfter\n")
    reproduce.update_table(rows, results, document)
    assert document.read_text().endswith(f"| Toy |  |  | {f1:.2f} (66.12) |  |  |\n\nAfter\n")


def test_the_model_card_shows_the_recorded_results(builtin):
    root = builtin.parents[1]
    table = reproduce.table(papers.ROWS, root / "train" / "papers.json")
    assert table in (root / "docs" / "background" / "model.md").read_text()
