import gzip
import json
import random

import pytest

from opine_train.data import corpora
from opine_train.data.behaviour import behaviour_sentences
from opine_train.data.comparatives import make_comparatives
from opine_train.data.conventions import in_sentences, trimmed
from opine_train.data.findings import HELD_OUT_TRADES, english, read_findings
from opine_train.data.findings_recipe import findings_recipe
from opine_train.data.fragments import make_fragments
from opine_train.data.labels import Finding, Sentence
from opine_train.data.public import public_recipe
from opine_train.data.recipe import Recipe, Source
from opine_train.data.spelling import respell
from opine_train.settings import FindingsMix, Mix


def said(sentence):
    def words(span):
        return sentence.text[slice(*span)] if span else None

    return [(words(t.aspect), words(t.phrase), t.sentiment) for t in sentence.findings]


def keys(*groups):
    return {"".join(c for c in s.text.lower() if c.isalnum()) for g in groups for s in g}


@pytest.mark.parametrize(
    ("tokens", "natural"),
    [
        ("It was n't bad , I 'd say .", "It wasn't bad, I'd say."),
        ("I didn 't pay $ 5 ( 10 % off ) !", "I didn't pay $5 (10% off)!"),
        ("A `` fresh '' and \" hot \" roll ...", 'A "fresh" and "hot" roll...'),
        ("A cost -effective on /off switch", "A cost-effective on/off switch"),
    ],
)
def test_natural_spelling_is_restored(tokens, natural):
    assert respell(tokens.split())[0] == natural


def test_asote_keeps_empty_sentences_and_bare_aspects(tmp_path):
    path = tmp_path / "asote" / "x" / "train.txt"
    path.parent.mkdir(parents=True)
    path.write_text(
        "The lid does n't shut on the box .#### #### ####"
        "[([1], [2, 4], 'NEG'), ([7], [-1], '-')]\nIt came today .#### #### ####[]\n"
    )
    first, second = corpora.asote(tmp_path, "train", ["x"])
    assert said(first) == [("lid", "doesn't shut", "negative")]
    assert [first.text[a:b] for a, b in first.bare_aspects] == ["box"]
    assert second == Sentence("It came today.")


def test_memd_is_read_in_semevals_convention(tmp_path):
    def label(aspect, opinion):
        terms = {"aspect": aspect, "opinion": opinion}
        return {k: {"from": v[0], "to": v[1]} for k, v in terms.items()} | {"sentiment": "POS"}

    labels = [label((0, 1), (2, 4)), label((5, 6), (6, 7)), label((8, 9), (-1, -1))]
    row = {"raw_words": "Soles are very soft , they fit , laces too", "quadruples": labels}
    path = tmp_path / "memd" / "x-dev.json.gz"
    path.parent.mkdir()
    path.write_bytes(gzip.compress(json.dumps([row]).encode()))
    (sentence,) = trimmed(corpora.memd(tmp_path, "dev", ["x"]))
    assert said(sentence) == [("Soles", "soft", "positive"), (None, "fit", "positive")]
    assert len(sentence.bare_aspects) == 1
    assert sentence.marks_overall


def test_dmaste_is_split_into_sentences_but_never_through_a_triplet(tmp_path):
    path = tmp_path / "dmaste" / "x" / "train.txt"
    path.parent.mkdir(parents=True)
    path.write_text(
        "Broke fast ! ! Got it Monday . The lid . So weak .####"
        "[([-1], [0, 1], 'NEG'), ([9], [11, 12], 'NEG')]####Home\n"
    )
    sentences = in_sentences(corpora.dmaste(tmp_path, "train", ["x"]))
    assert [(s.text, said(s)) for s in sentences] == [
        ("Broke fast!!", [(None, "Broke fast", "negative")]),
        ("Got it Monday.", []),
        ("The lid. So weak.", [("lid", "So weak", "negative")]),
    ]


def test_fragments_are_half_negative_however_the_source_leans():
    praise = Sentence("A great view.", (Finding((8, 12), (2, 7), "positive"),))
    complaint = Sentence("The staff was rude.", (Finding((4, 9), (14, 18), "negative"),))
    verb = Sentence("I love pizza.", (Finding((7, 12), (2, 6), "positive"),))
    fragments = make_fragments([praise] * 20 + [complaint, verb], 400, random.Random(1))
    wishes, doubts, fragments = fragments[:80], fragments[80:100], fragments[100:]
    assert {pair for doubt in doubts for pair in said(doubt)} == {("staff", "rude", "negative")}
    assert any('"great" staff' in doubt.text for doubt in doubts)
    assert {(a, o[-2:], s) for wish in wishes for a, o, s in said(wish)} == {
        ("view", "er", "negative"),
        ("staff", "er", "negative"),
    }
    pairs = [(a.lower(), o.lower(), s) for fragment in fragments for a, o, s in said(fragment)]
    assert set(pairs) == {("view", "great", "positive"), ("staff", "rude", "negative")}
    assert 0.45 < sum(s == "negative" for _, _, s in pairs) / len(pairs) < 0.55
    assert {"Rude staff", "Rude staff."} <= {fragment.text for fragment in fragments}


def test_the_papers_sets_have_their_published_sizes(public_data):
    def size(sentences):
        return len(sentences), sum(len(s.findings) for s in sentences)

    assert size(corpora.aste(public_data, "test", "14res")) == (492, 994)
    assert size(corpora.aope(public_data, "test", "14res")) == (500, 1030)


def test_nothing_that_judges_a_model_is_trained_on(public_data, builtin):
    labels = builtin.parents[1] / "train" / "reviews.labels.gz"
    mix = Mix(memd_share=1, dmaste_share=1, long_opinions=True, model_labelled_share=1)
    recipe = public_recipe(public_data, mix, labels)
    assert [source.name for source in recipe.sources] == ["asote", "memd", "dmaste", "reviews"]
    assert min(len(source.sentences) for source in recipe.sources) > 5000

    tests = corpora.asote(public_data, "test"), in_sentences(corpora.dmaste(public_data, "test"))
    judges = keys(*tests, *recipe.tune.values(), *recipe.report.values(), behaviour_sentences())
    assert not keys(*(source.sentences for source in recipe.sources)) & judges
    assert not keys(recipe.epoch(0, 2, random.Random(1))) & keys(behaviour_sentences())
    assert not keys(recipe.tune["asote"]) & keys(recipe.report["asote"])


def test_nothing_that_judges_findings_is_trained_on(public_data, builtin):
    files = ("findings.labels.gz", "opine_train/data/written.jsonl.gz", "problems.labels.gz")
    paths = [builtin.parents[1] / "train" / name for name in files]
    recipe = findings_recipe(public_data, FindingsMix(hold_out_trades=True), *paths)
    real, asote, written = (source.sentences for source in recipe.sources)
    assert len(real) > 50_000
    assert len(written) > 9000

    dev, train = (read_findings(english(public_data, split)) for split in ("dev", "train"))
    trades = [train[source] for sources in HELD_OUT_TRADES.values() for source in sources]
    judges = keys(*dev.values(), *trades, *recipe.tune.values(), *recipe.report.values())
    judges |= keys(corpora.asote(public_data, "test"), behaviour_sentences())
    assert not keys(real, asote, written) & judges
    taught, judged = (
        {wording.lower() for problems in recipe.problems[use] for wording in problems.wordings}
        for use in ("train", "report")
    )
    assert len(judged) > 2000
    assert not taught & judged


def test_epochs_go_round_a_source_and_the_last_can_leave_it_out():
    many = Source("many", "", [Sentence(str(i)) for i in range(10)], 0.5, in_last_epoch=False)
    epochs = [Recipe([many], {}, {}).epoch(i, 3, random.Random(1)) for i in range(3)]
    assert sorted(s.text for s in epochs[0] + epochs[1]) == list("0123456789")
    assert epochs[2] == []


def test_never_strengthens_a_comparative_and_reverses_a_plain_judgement():
    made = {row for s in make_comparatives(3000, random.Random(1)) for row in said(s)}
    sentiments = {phrase: sentiment for _, phrase, sentiment in made}
    words = ("worse", "better", "bad", "good")
    assert [sentiments[f"never had a {word}"] for word in words] == [
        "negative",
        "positive",
        "positive",
        "negative",
    ]
    assert "meal" in {aspect for aspect, _, _ in made}
