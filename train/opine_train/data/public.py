"""The recipe of a model of opinions, from which the built-in model starts, and of its teacher."""

from dataclasses import replace
from pathlib import Path

from ..settings import Mix
from . import corpora
from .behaviour import behaviour_sentences
from .conventions import has_short_opinions, in_sentences, marked, trimmed
from .findings import english, read_findings
from .labels import Sentence, unseen
from .model_labels import read_model_labels
from .recipe import Recipe, Source

ASOTE_CREDIT = "Li, Wang and Zhong 2022 (arXiv 2212.09052), on SemEval 2014-2016"


def halves(dev: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Split a dev set into the half to tune on and the half to report."""
    return dev[::2], dev[1::2]


def judging_sentences(data: Path) -> list[Sentence]:
    """Return what no recipe may train on. Test files are opened only for this."""
    sentences = corpora.asote(data, "test") + in_sentences(corpora.dmaste(data, "test"))
    if (dev := english(data, "dev")).exists():
        sentences += [s for source in read_findings(dev).values() for s in source]
    return sentences + behaviour_sentences()


def asote_splits(data: Path, held_out: list[Sentence]) -> list[list[Sentence]]:
    """Return asote's four sets pooled: the sentences to train on, to tune on and to report."""
    train = unseen(corpora.asote(data, "train"), held_out)
    return [train, *halves(unseen(corpora.asote(data, "dev"), held_out + train))]


def public_recipe(data: Path, mix: Mix, model_labels: Path | None = None) -> Recipe:
    held_out = judging_sentences(data)
    asote, *asote_dev = asote_splits(data, held_out)
    tune, report = ({"asote": asote_dev[half], **_dev(data, half)} for half in (0, 1))
    held_out += [sentence for dev in (*tune.values(), *report.values()) for sentence in dev]
    asote = unseen(asote, held_out)

    memd = unseen(trimmed(corpora.memd(data, "train")), held_out + asote)
    sources = [
        Source("asote", ASOTE_CREDIT, asote),
        Source("memd", "MEMD-ABSA (arXiv 2306.16956)", memd, mix.memd_share),
    ]
    if mix.dmaste_share:
        sentences = _dmaste(data, held_out, mix)
        credit = "Xu et al., Findings of ACL 2023"
        sources.append(Source("dmaste", credit, sentences, mix.dmaste_share, not mix.long_opinions))
    if model_labels:
        sentences = unseen(read_model_labels(model_labels, data), held_out + asote + memd)
        credit = "public reviews, model-labelled by opine's teacher"
        sources.append(Source("reviews", credit, sentences, mix.model_labelled_share))
    return Recipe(sources, tune, report, mix.fragments, asote + memd)


def _dev(data: Path, half: int) -> dict[str, list[Sentence]]:
    memd = [s for d in corpora.MEMD_DOMAINS for s in halves(corpora.memd(data, "dev", [d]))[half]]
    dmaste = trimmed(in_sentences(halves(corpora.dmaste(data, "dev"))[half]))
    return {
        "memd": trimmed(memd),
        "dmaste": [replace(s, loose_opinions=True) for s in dmaste],
    }


def _dmaste(data: Path, held_out: list[Sentence], mix: Mix) -> list[Sentence]:
    """In electronics SemEval picks other aspects, so that domain is of another convention too."""
    sentences = []
    for domain in corpora.DMASTE_DOMAINS:
        for s in unseen(trimmed(in_sentences(corpora.dmaste(data, "train", [domain]))), held_out):
            if mix.loose_opinions:
                sentences.append(replace(s, loose_opinions=True))
            elif domain != "electronics" and has_short_opinions(s):
                sentences.append(s)
            elif mix.long_opinions:
                sentences.append(marked(s))
    return sentences
