"""What an English word can be, out of context."""

from functools import lru_cache


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _listed("a an the its their his our your my")
DETERMINERS = ARTICLES | _listed(
    "her this that these those each every another some any no many most several such both all few other"
)
PREPOSITIONS = _listed(
    """of in on at by for with from into onto to about among between through throughout within without across along
    around against above below beneath beside beyond behind near over under during toward towards upon despite"""
)
SUBORDINATORS = _listed("although though because if unless when whenever whereas while since once after before until")
PRONOUNS = _listed("i you he she it we they there")
MODALS = _listed("can cannot could may might must shall should will would")
BE = _listed("am is are was were")
AUXILIARIES = MODALS | BE | _listed("has have had do does did")
FUNCTION_WORDS = (DETERMINERS | PREPOSITIONS | SUBORDINATORS | PRONOUNS | AUXILIARIES) | _listed(
    """and or but nor so yet as than not which who whom whose what where why how whether whatever me him us them be
    been being more less much one none either neither here then like unlike"""
)


@lru_cache(maxsize=20_000)
def tags(word: str) -> frozenset[str]:
    """Every Penn Treebank tag that a lower-case content word can have. Unknown and function words have none."""
    from lemminflect import getAllInflections, getAllLemmas

    if word in FUNCTION_WORDS:
        return frozenset()
    return frozenset(
        tag
        for word_class, lemmas in getAllLemmas(word).items()
        for lemma in lemmas
        for tag in _completed(getAllInflections(lemma, word_class), word)
    )


def classes(word: str) -> set[str]:
    """Which of noun, verb, adjective and adverb it can be."""
    return {{"N": "noun", "V": "verb", "J": "adjective", "R": "adverb"}[tag[0]] for tag in tags(word)}


def inflected(word: str, tag: str) -> str:
    """The form of a noun or verb for that tag, or nothing if the lexicon has no single answer."""
    from lemminflect import getAllLemmas, getInflection

    lemmas = getAllLemmas(word).get("VERB" if tag[0] == "V" else "NOUN", ())
    return next(iter(getInflection(lemmas[0], tag, inflect_oov=False)), "") if len(lemmas) == 1 else ""


def _completed(inflections: dict[str, tuple[str, ...]], word: str) -> set[str]:
    found = {tag for tag, forms in inflections.items() if word in forms}
    # The lexicon leaves out a participle that equals the past tense, and lists a mass noun as its own plural.
    if "VBD" in found and "VBN" not in inflections:
        found.add("VBN")
    if "NN" in found and not word.endswith("s"):
        found.discard("NNS")
    return found
