"""Times one model on one engine, on prompts that are the same for every engine."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from statistics import median
from typing import Any

import numpy as np

from qagplus.settings import ServerSettings
from qagplus_bench.engines import OURS, Models, open_t5, open_writer
from qagplus_distractor.server import DistractorService
from qagplus_gateway.planning import windows
from qagplus_generator.server import GeneratorService
from qagplus_serving.runtime.causal import TRUNK, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Checkpoint, Vocabulary
from qagplus_serving.runtime.export_causal import HALVES
from qagplus_serving.runtime.session import Hardware, LanedGraph
from qagplus_serving.runtime.t5 import END, T5

PASS = "One unchecked pass: write 75 tokens, judge 4 options"
READING, WRITING = "Read 256 tokens", "Then write 16 tokens on each of 16 branches"
_REPEATS = 3
_OPTIONS = ("It was too costly", "Nobody knows", "In the first year", "The workers did")
_PROMPT_TOKENS, _BRANCHES, _STEPS = 256, 16, 16


async def t5_seconds(engine: str, models: Models, passage: str) -> dict[str, float]:
    if engine == OURS:
        t5 = T5(GeneratorService(ServerSettings()).prepare().folder, Hardware("cpu", models.threads))
    else:
        t5 = open_t5(engine, models)
    paragraphs = sorted((window.span.of(passage) for window in windows(passage)), key=len)
    paragraph = paragraphs[len(paragraphs) // 2]

    async def write(prompts: int, tokens: int) -> None:
        lines = await t5.write([f"{paragraph} Write a question:"] * prompts, tokens, banned=np.full((prompts, 1), END))
        assert {len(line.tokens) for line in lines} == {tokens}

    async def judge() -> None:
        prompts = [f"{paragraph} Question: Why? Answer: {each} Is this answer correct? yes or no" for each in _OPTIONS]
        await t5.first_token_scores(prompts, [END])

    async def one_pass() -> None:
        await write(1, 75)
        await judge()

    tasks = {PASS: one_pass, "Judge 4 options": judge, "Write 8 questions of 16 tokens": lambda: write(8, 16)}
    await judge()
    return {name: median([await _timed(task()) for _ in range(_REPEATS)]) for name, task in tasks.items()}


async def writer_seconds(engine: str, models: Models, passage: str) -> dict[str, float]:
    tokens = Vocabulary(Checkpoint(models.writer.backbone).file("tokenizer.json")).encode(passage)
    once = _on_ct2(models) if engine == "ctranslate2" else _on_tree(engine, models)
    await once(tokens[:_BRANCHES])
    repeats = 1 if engine == "transformers" else _REPEATS
    runs = [await once(tokens[start : start + _PROMPT_TOKENS]) for start in range(repeats)]
    return dict(zip((READING, WRITING), np.median(runs, axis=0).tolist(), strict=True))


def _on_tree(engine: str, models: Models) -> Callable[[list[int]], Awaitable[list[float]]]:
    if engine == OURS:
        folder = DistractorService(ServerSettings()).prepare().folder
        graph = LanedGraph([folder / name for name in HALVES], Hardware("cpu", models.threads))
    else:
        graph = open_writer(engine, models)

    async def write(tree: TextTree, tokens: list[int], steps: int) -> None:
        for _ in range(steps):
            outputs = await tree.extend([Row((number,), token, True) for number, token in enumerate(tokens)])
            tokens = outputs["best"][:, 0].tolist()

    async def once(tokens: list[int]) -> list[float]:
        tree = TextTree(graph)
        reading = await _timed(tree.extend(rows_of(TRUNK, tokens)))
        return [reading, await _timed(write(tree, tokens[:_BRANCHES], _steps(tokens)))]

    return once


def _on_ct2(models: Models) -> Callable[[list[int]], Awaitable[list[float]]]:
    """It has no tree of branches and gives no hidden states, so it can be timed alone but cannot run the critic."""
    import ctranslate2
    from tokenizers import Tokenizer

    folder = str(models.converted / "writer")
    generator = ctranslate2.Generator(folder, compute_type="int8", intra_threads=models.threads)
    piece = Tokenizer.from_file(str(Checkpoint(models.writer.backbone).file("tokenizer.json"))).id_to_token

    async def write(tokens: list[int], branches: int, steps: int) -> None:
        pieces, lengths = list(map(piece, tokens)), {"min_length": steps, "max_length": steps}
        starts = [[each] for each in pieces[:branches]]
        generator.generate_batch(starts, static_prompt=pieces, include_prompt_in_result=False, **lengths)

    async def once(tokens: list[int]) -> list[float]:
        return [await _timed(write(tokens, 1, 1)), await _timed(write(tokens, _BRANCHES, _steps(tokens)))]

    return once


def _steps(tokens: list[int]) -> int:
    """A warm-up takes one."""
    return _STEPS if len(tokens) > _BRANCHES else 1


async def _timed(work: Awaitable[Any]) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def seconds(model: str, engine: str, models: Models, passage: str) -> dict[str, float]:
    return asyncio.run({"t5": t5_seconds, "writer": writer_seconds}[model](engine, models, passage))
