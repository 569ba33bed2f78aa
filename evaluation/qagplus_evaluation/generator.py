"""qagplus evaluate generator"""

import argparse
import asyncio
import random
from statistics import fmean

import numpy as np
import sacrebleu
from tqdm import tqdm

from qagplus import limits
from qagplus.settings import ServerSettings
from qagplus_evaluation.figures import print_figures, share
from qagplus_generator.sampler import ANSWER_TEMPERATURE, Sampler, draw_answers
from qagplus_generator.server import GeneratorService
from qagplus_serving.cpu import cpu_limit
from qagplus_training.datasets import Example, read_paragraphs

_SAMPLES = 20
_BATCH = 16


def run(options: argparse.Namespace) -> None:
    paragraphs = [
        found for found in read_paragraphs(options.data, {}) if len(found.text) <= limits.PARAGRAPH_CHARACTERS
    ]
    pairs = [(paragraph.text, example) for paragraph in paragraphs for example in paragraph.examples]
    pairs = random.Random(options.seed).sample(pairs, min(options.limit, len(pairs)))
    service = GeneratorService(ServerSettings.load(generator_adapter=options.adapter))
    service.load(service.prepare(), cpu_limit())
    print_figures(asyncio.run(_measure(service.sampler, pairs, np.random.default_rng(options.seed))))


async def _measure(sampler: Sampler, pairs: list[tuple[str, Example]], noise: np.random.Generator) -> dict[str, str]:
    questions: list[str] = []
    changed: list[bool] = []
    distinct: dict[float, list[int]] = {1.0: [], ANSWER_TEMPERATURE: []}
    for start in tqdm(range(0, len(pairs), _BATCH), "Asking", unit="batch", leave=False, disable=None):
        answers = [(text, example.answer) for text, example in pairs[start : start + _BATCH]]
        samples = [await sampler.sample_priors(text, _SAMPLES, noise) for text, _ in answers]
        for (text, _), (_, scores, tokens) in zip(answers, samples, strict=True):
            # One at a time, so that a sample is free to repeat another.
            for temperature, counts in distinct.items():
                drawn = (draw_answers(text, one[None], tokens, [], [], noise, temperature) for one in scores)
                counts.append(len({span for spans in drawn for span in spans}))
        asked = [question for question, _ in await sampler.ask(answers, np.array([sample[0][0] for sample in samples]))]
        questions += asked
        if start < len(pairs) / 3:
            again = await sampler.ask(answers, np.array([sample[0][1] for sample in samples]))
            changed += [first != second for first, (second, _) in zip(asked, again, strict=True)]
    bleu = sacrebleu.corpus_bleu(questions, [[example.question for _, example in pairs]], lowercase=True)
    return {
        "Question BLEU-4, given the answer": f"{bleu.score:.1f} ({len(pairs)} questions)",
        f"Distinct answer spans in {_SAMPLES} prior samples": f"{fmean(distinct[1.0]):.1f}",
        f"The same at the served temperature of {ANSWER_TEMPERATURE}": f"{fmean(distinct[ANSWER_TEMPERATURE]):.1f}",
        "Another question latent alone changes the question": share(changed),
    }
