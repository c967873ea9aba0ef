"""Records how Python reads and scores sentences, for the test that holds Go to the same."""

from typing import Any

from ..network.predict import predict
from ..network.words import split_words
from .bundle import Bundle, load_graph


def describe(bundle: Bundle, texts: list[str]) -> list[dict[str, Any]]:
    """Return each sentence's words, windows and candidates, through the int8 graph."""
    encoder = bundle.encoder()
    found = predict(load_graph(bundle.folder, "int8"), encoder, texts)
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
                    "opinion": list(c.opinion),
                    "sentiment": c.sentiment,
                    "confidence": round(c.confidence, 3),
                }
                for c in candidates
            ],
        }
        for text, candidates in zip(texts, found, strict=True)
    ]
