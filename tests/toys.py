"""The real servers with rule-based models in place of the neural ones: `python -m tests.toys SERVICE`.

TOY_STEP_SECONDS sets how long each of the toy writer's ten decoding steps takes. Steps go through the real batcher.
"""

import os
import random
import re
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from qagplus.sentences import Span, sentence_spans
from qagplus.settings import ServerSettings
from qagplus.v1 import distractor_pb2 as api
from qagplus.words import contains, words
from qagplus_serving.batching import Batcher
from qagplus_serving.runtime.cache import ExportedModel
from qagplus_serving.server import serve

STEPS = 10
VERBS = ["help", "yell", "jump", "cough", "bark"]
SIBLINGS = ["velvet gloves", "kites"]
WRONG = ["Xylophones", "Quasars", "Zeppelins", "Yodellers", "Jacarandas", "Kumquats", "Wombats"]


class ToySampler:
    """Asks which long word follows two others."""

    async def ask(self, answers, steering):
        return []

    async def pairs(self, paragraph, count, seed, wish):
        from qagplus_generator.sampler import Pair

        chooser, found, focus, avoid = random.Random(seed), [], wish.focus, wish.avoid
        for sentence in sentence_spans(paragraph):
            matches = list(re.finditer(r"(?=\b(\w{4,})\W+(\w{3,})\W+([a-z]{5,})\b)", sentence.of(paragraph)))
            for rank, match in enumerate(chooser.sample(matches, len(matches))):
                span = Span(*match.span(3)).shifted(sentence.start)
                if (not focus or any(map(span.overlaps, focus))) and not any(map(span.overlaps, avoid)):
                    found.append(
                        (rank, chooser.random(), Pair(f"After {match[1]} {match[2]}?", span, 1.0, False, -0.1))
                    )
        return [pair for *_, pair in sorted(found, key=lambda entry: entry[:2])[: wish.best or count]]


class ToyWriter:
    def __init__(self):
        seconds = float(os.environ.get("TOY_STEP_SECONDS", 0))
        self._batcher = Batcher(lambda batch: time.sleep(seconds) or batch, 8, 384)

    async def warm_up(self):
        pass

    async def drafts(self, paragraph, questions, seed, best):
        from qagplus_distractor.drafting import ReviewedDraft

        for step in range(STEPS):
            await self._batcher.submit(step, len(questions))
        chooser = random.Random(seed)
        pools = [dict.fromkeys((f"The word {word}" for word in chooser.sample(WRONG, 5)), 1.0) for _ in questions]
        return [
            ReviewedDraft(1.0, f"The word {each.answer}s", 1.0, pool)
            for each, pool in zip(questions, pools, strict=True)
        ]

    async def meanings(self, paragraph, words, count, seed):
        """Every word means the first of VERBS."""
        options = {word: [verb + re.search("(ed|ing|s|)$", word)[0] for verb in VERBS] for word in words[:count]}
        return [api.Meaning(word=word, synonyms=each[:1], others=each[1:]) for word, each in options.items()]

    async def members(self, start):
        return [api.Member(text=sibling, log_probability=-1) for sibling in SIBLINGS]

    async def rate(self, start, endings):
        """Prefers the first, and the one synonym. A list reads well in any order, and nothing is a kind of another."""
        if start.startswith("Synonyms"):
            return [-10.0 * (VERBS[0] not in ending) for ending in endings]
        if start.endswith(" and") and endings[0].startswith(" other"):
            return [-10.0 * ending.startswith(" other") for ending in endings]
        if len({tuple(sorted(words(ending))) for ending in endings}) == 1 and words(endings[0]) != words(endings[-1]):
            return [-2.0 * index if endings[0].count(".") < 2 else -10.0 * bool(index) for index in range(len(endings))]
        return [-10.0 * bool(index and VERBS[0] not in ending) for index, ending in enumerate(endings)]


class ToySlot:
    """In GPT-2's place. Its first proposal is the key with a word added, which BLEU rejects if the key is long."""

    def __init__(self, graph, vocabulary, before, key, after):
        self._key = key

    async def read(self):
        pass

    async def proposals(self, random):
        return [f"{self._key} too", *random.permutation(WRONG).tolist()]

    async def fluency(self, texts):
        return [0.0] * len(texts)


def toy_paper_recipe():
    """The real filters, over ToySlot and vectors to which all texts are alike."""
    from qagplus_distractor.recipes import paper

    paper.Slot = ToySlot
    vectors = SimpleNamespace(similarity=lambda first, second: 0.95)
    return paper.PaperRecipe(None, SimpleNamespace(encode=str.split), vectors)


class ToyReader:
    """Believes an option whose last word, less a final s, is in the passage, or is the toy writer's one synonym."""

    async def verify(self, passage, statement):
        return [0.0, 0.0, 1.0]

    async def judge(self, passage, question, options):
        passage += " help helped helping helps"
        return [0.99 if contains(passage, option.split()[-1].removesuffix("s")) else 0.01 for option in options]

    async def pick(self, passage, question, options):
        verdicts = await self.judge(passage, question, options)
        return [verdict / sum(verdicts) for verdict in verdicts]


def toy_service(name, settings):
    service = getattr(__import__(f"qagplus_{name}.server").server, f"{name.title()}Service")(settings)
    if name != "gateway":
        attribute, toy = {
            "generator": ("sampler", ToySampler),
            "distractor": ("drafter", ToyWriter),
            "scorer": ("reader", ToyReader),
        }[name]
        service.prepare = lambda: ExportedModel(Path(), f"toy-{name}", "", "int8")
        service.load = lambda exported, threads: setattr(service, attribute, toy())
    if name == "distractor":
        service.recipes._load = toy_paper_recipe
    return service


if __name__ == "__main__":
    service = toy_service(sys.argv[1], ServerSettings.load())
    serve(service, lambda address: print(address, getattr(service, "page_url", None), flush=True))
