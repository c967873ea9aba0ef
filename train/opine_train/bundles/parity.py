"""Records how Python reads and scores sentences, for the test that holds Go to the same."""

from typing import Any

from ..network.embedder import vectors
from ..network.words import split_words
from .bundle import Bundle, load_vectors_graph

_VECTOR_START = 8


def describe(bundle: Bundle, texts: list[str]) -> list[dict[str, Any]]:
    """Return each sentence's words, windows, candidates and the start of its vector."""
    encoder = bundle.encoder()
    found = bundle.predictor()(texts)
    embedded = vectors(load_vectors_graph(bundle.folder), encoder, texts)[:, :_VECTOR_START]
    return [
        {
            "text": text,
            "words": [text[start:end] for start, end in split_words(text)],
            "windows": [
                {"token_ids": window.token_ids, "word_tokens": window.word_tokens}
                for window in encoder.windows(text)
            ],
            "candidates": [
                {
                    "aspect": list(c.aspect or (0, 0)),
                    "opinion": list(c.phrase),
                    "sentiment": c.sentiment,
                    "kind": c.kind,
                    "category": c.category,
                    "confidence": round(c.confidence, 3),
                }
                for c in candidates
            ],
            "vector": [round(number, 3) for number in vector],
        }
        for text, candidates, vector in zip(texts, found, embedded.tolist(), strict=True)
    ]
