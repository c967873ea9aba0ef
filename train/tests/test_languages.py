from copy import deepcopy

import pytest
import torch
from conftest import ROOT, SEED
from tokenizers import Tokenizer, normalizers, pre_tokenizers
from tokenizers.models import Unigram
from transformers import BertConfig, BertModel

from opine_train.bundles.bundle import Bundle
from opine_train.data.labels import Sentence
from opine_train.data.languages_recipe import LANGUAGES, languages_recipe, read_translations
from opine_train.data.problems import Problems
from opine_train.data.recipe import Recipe
from opine_train.network.batches import Inputs, make_examples
from opine_train.network.embedder import vectors
from opine_train.network.encoding import Encoder, SpecialTokens
from opine_train.network.guide import Guide
from opine_train.network.vocabulary import cut_vocabulary, in_lower_case
from opine_train.settings import LanguagesMix, Sizes
from opine_train.vectors import train_embedder

PIECES = (
    "<s> <pad> </s> <unk> ▁суп ▁Soup ▁rare ▁soup ▁cold ▁sopa ▁fría ▁rude ▁borde ▁ s o u p".split()
)


@pytest.fixture
def toy():
    """A tiny encoder of several languages, and its tokenizer."""
    tokenizer = Tokenizer(Unigram([(piece, -1.0 - i) for i, piece in enumerate(PIECES)], 3))
    tokenizer.normalizer = normalizers.Sequence([])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    torch.manual_seed(int(SEED))
    config = BertConfig(
        vocab_size=len(PIECES),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    return BertModel(config), in_lower_case(Encoder(tokenizer, SpecialTokens(0, 2, 1, 3), Sizes()))


def test_a_cut_vocabulary_gives_the_texts_the_same_embeddings(toy):
    model, whole = toy

    def embedded(encoder):
        ids = torch.tensor(encoder.windows("SOUP fría")[0].token_ids)
        return model.get_input_embeddings()(ids)

    before = embedded(whole)
    cut = cut_vocabulary(model, whole, ["Soup fría"], 11)
    assert torch.equal(embedded(cut), before)
    assert set(cut.tokenizer.get_vocab()) == {*PIECES[:4], "▁soup", "▁fría", *"▁soup"}


def test_translations_draw_a_wordings_vector_towards_the_english_one(toy):
    model, encoder = toy
    lists = [Problems("toy", [["soup cold", "cold soup"], ["rude"]])] * 150
    rows = [["soup cold", "sopa fría"], ["rude", "borde"]]

    def likeness(translations):
        embedder = train_embedder(deepcopy(model), encoder, lists, int(SEED), translations)
        found = vectors(embedder, encoder, [wording for row in rows for wording in row])
        return (found[::2] * found[1::2]).sum(1).mean()

    assert likeness(rows) > likeness(()) + 0.05


def test_a_guide_teaches_only_its_language_and_agrees_with_itself(builtin):
    bundle = Bundle.open(builtin)
    guide, model = Guide(bundle.model(), bundle.encoder()), bundle.model()

    def loss(language):
        sentence = Sentence("The soup was cold.", (), language=language)
        examples = guide.attach(sentence, make_examples(sentence, guide.encoder))
        inputs = Inputs.pad([e.window for e in examples], guide.encoder, "cpu")
        with torch.no_grad():
            return float(guide.loss(model.fill(inputs, model.embed(inputs)), examples))

    assert loss("en") < 1e-6
    del model.encoder.encoder.layer[-1]
    assert loss("en") > 0.1
    assert loss("fr") == 0


def test_nothing_that_judges_the_languages_is_trained_on(public_data):
    labels = (ROOT / "train" / f"{name}.labels.gz" for name in ("languages", "portuguese-dev"))
    recipe = languages_recipe(Recipe([], {}, {}), public_data, LanguagesMix(), *labels)
    taught = recipe.sources[0].sentences
    assert {s.language for s in taught} == set(LANGUAGES[1:])
    assert len(recipe.report["portuguese-dev"]) > 350
    judges = (*recipe.tune.values(), *recipe.report.values())
    assert not {s.key for s in taught} & {s.key for dev in judges for s in dev}


def test_the_wordings_that_judge_the_vectors_are_not_among_the_translations():
    rows = read_translations()
    assert {len(row) for row in rows} == {len(LANGUAGES)}
    judges = (ROOT / "infer" / "testdata" / "same-problems.txt").read_text(encoding="utf-8")
    assert not {w for row in rows for w in row} & set(judges.replace("\n", "|").split("|"))
