import gzip
import json
import random

import pytest

from opine_train import corpora
from opine_train.fragments import make_fragments
from opine_train.labels import Sentence, Triplet
from opine_train.recipe import Recipe
from opine_train.settings import Schedule
from opine_train.spelling import respell


def said(sentence):
    def words(span):
        return sentence.text[slice(*span)] if span else None

    return [(words(t.aspect), words(t.opinion), t.sentiment) for t in sentence.triplets]


@pytest.mark.parametrize(
    ("tokens", "natural"),
    [
        ("It was n't bad , I 'd say .", "It wasn't bad, I'd say."),
        ("I didn 't pay $ 5 ( 10 % off ) !", "I didn't pay $5 (10% off)!"),
        ("A `` fresh '' and \" hot \" roll ...", 'A "fresh" and "hot" roll...'),
    ],
)
def test_natural_spelling_is_restored(tokens, natural):
    assert respell(tokens.split())[0] == natural


def test_asote_keeps_empty_sentences_and_bare_aspects(tmp_path):
    path = tmp_path / "train.txt"
    path.write_text(
        "The lid does n't shut on the box .#### #### ####"
        "[([1], [2, 4], 'NEG'), ([7], [-1], '-')]\nIt came today .#### #### ####[]\n"
    )
    first, second = corpora.read_asote(path)
    assert said(first) == [("lid", "doesn't shut", "negative")]
    assert [first.text[a:b] for a, b in first.bare_aspects] == ["box"]
    assert second == Sentence("It came today.")


def test_memd_is_read_in_semevals_convention(tmp_path):
    def label(aspect, opinion):
        terms = {"aspect": aspect, "opinion": opinion}
        return {k: {"from": v[0], "to": v[1]} for k, v in terms.items()} | {"sentiment": "POS"}

    labels = [label((0, 1), (2, 4)), label((5, 6), (6, 7)), label((8, 9), (-1, -1))]
    row = {"raw_words": "Soles are very soft , they fit , laces too", "quadruples": labels}
    path = tmp_path / "x.json.gz"
    path.write_bytes(gzip.compress(json.dumps([row]).encode()))
    (sentence,) = corpora.read_memd(path)
    assert said(sentence) == [("Soles", "soft", "positive"), (None, "fit", "positive")]
    assert len(sentence.bare_aspects) == 1
    assert sentence.marks_overall


def test_dmaste_is_split_into_sentences_but_never_through_a_triplet(tmp_path):
    path = tmp_path / "train.txt"
    path.write_text(
        "Broke fast ! ! Got it Monday . The lid . So weak .####"
        "[([-1], [0, 1], 'NEG'), ([9], [11, 12], 'NEG')]####Home\n"
    )
    assert [(s.text, said(s)) for s in corpora.read_dmaste(path)] == [
        ("Broke fast!!", [(None, "Broke fast", "negative")]),
        ("Got it Monday.", []),
        ("The lid. So weak.", [("lid", "weak", "negative")]),
    ]


def test_fragments_are_half_negative_however_the_source_leans():
    praise = Sentence("A great view.", (Triplet((8, 12), (2, 7), "positive"),))
    complaint = Sentence("The staff was rude.", (Triplet((4, 9), (14, 18), "negative"),))
    verb = Sentence("I love pizza.", (Triplet((7, 12), (2, 6), "positive"),))
    fragments = make_fragments([praise] * 20 + [complaint, verb], 400, random.Random(1))
    pairs = [(a.lower(), o.lower(), s) for fragment in fragments for a, o, s in said(fragment)]
    assert set(pairs) == {("view", "great", "positive"), ("staff", "rude", "negative")}
    assert 0.45 < sum(s == "negative" for _, _, s in pairs) / len(pairs) < 0.55
    assert {"Rude staff", "Rude staff."} <= {fragment.text for fragment in fragments}


def test_no_test_or_dev_sentence_is_trained_on(public_data):
    recipe = Recipe.read(public_data, Schedule(wide_share=1))
    assert (len(recipe.asote), len(recipe.dev["asote"])) == (5193, 990)
    assert 0.3 < sum(not s.triplets for s in recipe.asote) / len(recipe.asote) < 0.6

    def keys(sentences):
        return {"".join(c for c in s.text.lower() if c.isalnum()) for s in sentences}

    held_out = corpora.asote(public_data, "test") + recipe.dev["asote"] + recipe.dev["memd"]
    assert not keys(recipe.asote + recipe.memd + recipe.wide) & keys(held_out)
