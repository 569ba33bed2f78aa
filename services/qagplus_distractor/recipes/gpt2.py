"""GPT-2 at work on one answer, inside its sentence: it proposes others in its place, and judges how they read."""

import re
from itertools import count, pairwise

import numpy as np

from qagplus.passage.english import dictionary
from qagplus.sentences import sentence_spans
from qagplus.words import STOP_WORDS, presence, words
from qagplus_serving.runtime.causal import TRUNK, Branch, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Vocabulary
from qagplus_serving.runtime.session import LanedGraph

WORD = re.compile(r"[^\W_]+")
_PHRASE = re.compile(r"( [\w'’$%-]+([.,:]\d+%?)*)+")
_BEFORE_TOKENS = 32
_AFTER_TOKENS = 2
_INVITATIONS = (" or", " and")
"""What follows "Denver or" is of Denver's kind far more often than whatever could stand in its place."""
_WHOLE_ANSWERS = 16
_WHOLE_ANSWER_TOKENS = 12
_VARIANTS = 500
_VARIANT_TEMPERATURE = 2.0


def surroundings(paragraph: str, question: str, key: str) -> tuple[str, str]:
    """The text before and after the key, in the sentence most like the question, or else in one made for it."""
    mention = re.compile(rf"(?<!\w){re.escape(key)}(?!\w)")
    sentences = (" ".join(span.of(paragraph).split()) for span in sentence_spans(paragraph))
    if found := [match for sentence in sentences if (match := mention.search(sentence))]:
        best = max(found, key=lambda match: presence(question, match.string))
        return best.string[: best.start()], best.string[best.end() :]
    return f"{question} The answer is ", "."


class Slot:
    """The place of a key in its sentence."""

    def __init__(self, graph: LanedGraph, vocabulary: Vocabulary, before: str, key: str, after: str) -> None:
        self._tree, self._vocabulary, self._key = TextTree(graph), vocabulary, key
        self._space = " " * (before[-1:] in ("", " "))
        # The last token before the slot opens every branch, so that it can predict the branch's next.
        *self._trunk, self._opening = vocabulary.encode(f"Text: {before}".rstrip())[-_BEFORE_TOKENS:]
        self._after = vocabulary.encode(after)[:_AFTER_TOKENS]
        # A forgotten branch keeps its length, so no name is used twice.
        self._new_branches = ((number,) for number in count())

    async def read(self) -> None:
        """Comes before the other calls."""
        await self._tree.extend(rows_of(TRUNK, self._trunk, last_wanted=False))

    async def proposals(self, random: np.random.Generator) -> list[str]:
        """Whole answers, and then variants of the key. No two have the same words, and none has the key's."""
        texts = [*await self._whole_answers(random), *await self._variants(random)]
        distinct: dict[tuple[str, ...], str] = {}
        for text in texts:
            if _repeats(text) <= _repeats(self._key):
                distinct.setdefault(tuple(words(text)), text)
        distinct.pop(tuple(words(self._key)), None)
        return list(distinct.values())

    async def fluency(self, texts: list[str]) -> list[float]:
        """For each text in the key's place, the log-probability of it and of the tokens that follow."""
        rows, ends = [], []
        for text, branch in zip(texts, self._new_branches, strict=False):
            tokens = [*self._in_place(text), *self._after]
            rows += [Row(branch, token, True, (following,)) for token, following in pairwise(tokens)]
            ends.append(len(rows))
        scores = (await self._tree.extend(rows))["probed"][:, 0]
        self._tree.forget(row.branch for row in rows)
        return [float(part.sum()) for part in np.split(scores, ends[:-1])]

    async def _whole_answers(self, random: np.random.Generator) -> list[str]:
        """Samples what might follow "KEY or", to the length of the key or to the first punctuation."""
        length, found, root = len(self._key.split()), [], next(self._new_branches)
        *start, last = self._in_place(self._key + _INVITATIONS[0])
        written: dict[Branch, list[int]] = {(*root, number): [] for number in range(_WHOLE_ANSWERS)}
        rows = rows_of(root, start, last_wanted=False) + [Row(branch, last, True) for branch in written]
        while rows:
            outputs = await self._tree.extend(rows)
            choices = (outputs["best_scores"] + random.gumbel(size=outputs["best"].shape)).argmax(1)
            branches, rows = [row.branch for row in rows if row.wanted], []
            for branch, best, choice in zip(branches, outputs["best"].tolist(), choices, strict=True):
                written[branch].append(best[choice])
                text = self._vocabulary.decode(written[branch])
                phrase = match[0] if (match := _PHRASE.match(text)) else ""
                if phrase != text or len(phrase.split()) > length:
                    found.append(phrase.split()[:length])
                elif len(written[branch]) < _WHOLE_ANSWER_TOKENS:
                    rows.append(Row(branch, best[choice], True))
        self._tree.forget([root])
        return [" ".join(each) for each in found if 2 * len(each) > length and each[-1].lower() not in STOP_WORDS]

    async def _variants(self, random: np.random.Generator) -> list[str]:
        """The key with from one to all of its telling words replaced."""
        places, texts = await self._substitutes(), []
        drawn = [random.choice(list(choices), _VARIANTS, p=_shares(choices)) for _, choices in places]
        for number in range(_VARIANTS if places else 0):
            text = self._key
            for place in sorted(random.permutation(len(places))[: random.integers(len(places)) + 1], reverse=True):
                start, end = places[place][0].span()
                text = f"{text[:start]}{drawn[place][number]}{text[end:]}"
            texts.append(text)
        return texts

    async def _substitutes(self) -> list[tuple[re.Match[str], dict[str, float]]]:
        """In one pass, what might follow each telling word of the key and an invitation, with log-probabilities."""
        found, rows, branch, read = telling_words(self._key), [], TRUNK, 0
        for word in found:
            tokens, branch = self._in_place(self._key[: word.end()]), (*branch, *next(self._new_branches))
            rows += rows_of(branch, tokens[read:], last_wanted=False)
            for invitation in _INVITATIONS:
                rows += rows_of((*branch, *next(self._new_branches)), self._vocabulary.encode(invitation))
            read = len(tokens)
        outputs = await self._tree.extend(rows)
        self._tree.forget(row.branch for row in rows)
        best, scores = (outputs[name].reshape(len(found), -1).tolist() for name in ("best", "best_scores"))
        places = []
        for word, tokens, word_scores in zip(found, best, scores, strict=True):
            texts = zip((self._vocabulary.decode([token]) for token in tokens), word_scores, strict=True)
            if choices := {text.strip(): score for text, score in texts if self._can_replace(word[0], text)}:
                places.append((word, choices))
        return places

    def _can_replace(self, word: str, token: str) -> bool:
        """Whether the token is a whole new word, written as `word` is: in digits, with a capital, or without."""
        text = token.removeprefix(" ")
        if text == token or not WORD.fullmatch(text) or text.lower() in STOP_WORDS | set(words(self._key)):
            return False
        if word[0].isdigit():
            return text[0].isdigit()
        return text[0].isupper() == word[0].isupper() and len(text) > 2 and text.lower() in dictionary()

    def _in_place(self, text: str) -> list[int]:
        return [self._opening, *self._vocabulary.encode(self._space + text)]


def telling_words(text: str) -> list[re.Match[str]]:
    """The words that are not stop words, or all of them if there is no other."""
    found = list(WORD.finditer(text))
    return [word for word in found if word[0].lower() not in STOP_WORDS] or found


def _repeats(text: str) -> int:
    found = [word[0].lower() for word in telling_words(text)]
    return len(found) - len(set(found))


def _shares(log_probabilities: dict[str, float]) -> np.ndarray:
    weights = np.exp(np.array(list(log_probabilities.values())) / _VARIANT_TEMPERATURE)
    return weights / weights.sum()
