# /// script
# dependencies = ["simplemma==2.0.0", "wordfreq==3.1.1"]
# ///
"""Writes the lexicon of internal/text: how common words are, and the singulars of plurals.

After a line such as [fr], each line has a word, its frequency, and its singular if the word needs
one. The frequency is ten times the Zipf value: 30 is once in a million words, and 40 ten times.

The lexicon keeps the terms of its sources. If you change one, mend deploy/dist/lexicon.txt.
"""

import gzip
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import simplemma
import wordfreq

WORDS = {"en": 40_000} | dict.fromkeys(("de", "es", "fr", "it", "nl", "pt"), 22_000)
PLURALS = 60_000
"""Rarer words are listed only if they are plurals that do not just add an s."""

# A lemma may be a verb's or the other gender's, so it only chooses among these: PLURAL>SINGULAR.
ENDINGS = {
    "de": "> e> en> n> er> ern> s> es> nen> se> sen>",
    "es": "s> es> ces>z",
    "fr": "s> x> aux>al aux>ail",
    "it": "i>o i>e i>a i>io hi>o hi>a e>a he>a e>ia",
    "nl": "s> n> eren> heden>heid",
    "pt": "s> es> ões>ão ães>ão is>l is>il eis>il ns>m",
}
# These mean something else in the singular.
PLURAL_ONLY = {
    "de": "kosten unterlagen eltern ferien daten",
    "es": "gafas vacaciones tapas",
    "fr": "frais toilettes vacances lunettes pâtes frites courses",
    "it": "soldi occhiali pantaloni spaghetti dati",
    "nl": "kosten gegevens",
    "pt": "óculos férias",
}


def unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def singular(word: str, language: str) -> str:
    if word in PLURAL_ONLY[language].split():
        return word
    sharp = word.replace("ss", "ß")  # wordfreq spells it ss.
    if language == "de" and simplemma.is_known(sharp.capitalize(), language):
        word = sharp
    lemma = simplemma.lemmatize(word.capitalize() if language == "de" else word, language)
    if language == "de" and not lemma[0].isupper():  # It is no noun.
        return word
    lemma = word[:-1] if language == "nl" and word.endswith("jes") else lemma.lower()
    endings = (pair.split(">") for pair in ENDINGS[language].split())
    shapes = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
    if lemma == word or unaccented(lemma) in map(unaccented, shapes):
        return lemma
    if language == "nl":  # "bedden", "dagen" and "prijzen" change their spelling.
        respelt = word.endswith("en") and _dutch_sounds(word[:-2]) == _dutch_sounds(lemma)
        return lemma if respelt else word
    if language == "it":  # The lemma of "doppie" is "doppio".
        return word[:-1] + "a" if word.endswith("e") and lemma == word[:-1] + "o" else word
    known = [shape for shape in shapes if shape and simplemma.is_known(shape, language)]
    if language == "de" or not known:
        return word
    return max(known, key=lambda shape: wordfreq.zipf_frequency(shape, language))


def _dutch_sounds(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word).replace("z", "s").replace("v", "f")


def lines(language: str) -> Iterator[str]:
    ranked = wordfreq.top_n_list(language, WORDS[language] if language == "en" else PLURALS)
    if language == "en":  # It also borrows rarer words, such as "panini".
        others = {word for other, n in WORDS.items() for word in wordfreq.top_n_list(other, n)}
        others |= set(map(unaccented, others))
        borrowed = (word for word in others if wordfreq.zipf_frequency(word, "en") > 2.2)
        ranked = list(dict.fromkeys([*ranked, *sorted(borrowed)]))
    words = [word for word in ranked if word.removesuffix("'t").isalpha()]
    common = set(words if language == "en" else words[: WORDS[language]])
    frequencies = {word: round(10 * wordfreq.zipf_frequency(word, language)) for word in words}
    # People leave accents out.
    bare = {unaccented(word): word for word in reversed(words) if word in common}
    yield f"[{language}]"
    for word in sorted({*words, *bare}):
        frequency = max(frequencies.get(word, 0), frequencies.get(bare.get(word, ""), 0) - 7)
        meant = word if simplemma.is_known(word, language) else bare.get(word, word)
        one = word if language == "en" else singular(meant, language)
        # Without a singular here, a word is named by the English rules, which drop an s.
        by_default = word.removesuffix("s")
        if word in common or word in bare:
            needed = language != "en" and (one != word or word != by_default)
            yield f"{word} {frequency}" + f" {one}" * needed
        elif one not in (word, by_default):
            yield f"{word} {frequency} {one}"


if __name__ == "__main__":
    content = "".join(line + "\n" for language in WORDS for line in lines(language))
    Path(sys.argv[1]).write_bytes(gzip.compress(content.encode(), mtime=0))
