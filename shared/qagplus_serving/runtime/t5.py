"""Runs an exported Flan-T5 model."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from qagplus_serving.runtime.checkpoint import Vocabulary
from qagplus_serving.runtime.graph import PROBES
from qagplus_serving.runtime.session import Arrays, Hardware, Lane, LanedGraph, check_length

START = 0
END = 1


@dataclass
class Written:
    tokens: list[int] = field(default_factory=list)
    log_probability: float = 0.0
    finished: bool = False


def encoder_lane(tokens: list[int], adapted: bool) -> Lane:
    check_length(len(tokens))
    position = np.arange(len(tokens))
    rows = {"tokens": np.array(tokens), "adapted": np.full((len(tokens), 1), adapted, np.float32)}
    return Lane(rows, {"distances": position - position[:, None]})


class T5:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.vocabulary = Vocabulary(folder / "tokenizer.json")
        self._encoder = LanedGraph([folder / "encoder.onnx"], hardware)
        self._decoder = LanedGraph([folder / "decoder.onnx"], hardware)

    async def first_token_scores(self, prompts: list[str], choices: list[int], adapted: bool = False) -> np.ndarray:
        """For each prompt, the log-probability that the answer starts with each of the `choices`."""
        lane = await self._start(prompts, adapted)
        lane.rows["probes"][:, : len(choices)] = choices
        outputs, _ = await self._decoder.run(lane)
        return outputs["probed"][:, : len(choices)]

    async def write(
        self,
        prompts: list[str],
        limit: int,
        adapted: bool = False,
        steering: np.ndarray | None = None,
        banned: np.ndarray | None = None,
    ) -> list[Written]:
        """Decodes greedily, up to `limit` tokens for each prompt. `banned` has a row of tokens for each."""
        if not prompts:
            return []
        lane = await self._start(prompts, adapted)
        if steering is not None:
            lane.rows["steering"] = steering
        lane.rows["banned"] = np.full((len(prompts), 1), -1) if banned is None else banned
        written = [Written() for _ in prompts]
        active = written
        for step in range(1, limit + 1):
            outputs, cache = await self._decoder.run(lane)
            allowed = (outputs["best"][:, :, None] != lane.rows["banned"][:, None]).all(-1)
            choice = np.arange(len(allowed)), allowed.argmax(-1)
            tokens, scores = outputs["best"][choice], outputs["best_scores"][choice]
            # A banned token's probability goes to the others.
            scores = scores - np.log(np.maximum(1 - (np.exp(outputs["best_scores"]) * ~allowed).sum(-1), 1e-6))
            for each, token, score in zip(active, tokens.tolist(), scores.tolist(), strict=True):
                each.log_probability += score
                each.finished = token == END
                each.tokens += [] if each.finished else [token]
            rows, own = lane.rows | {"tokens": tokens}, lane.own | cache
            del own["distances"]
            if (tokens == END).any():
                active = [each for each in active if not each.finished]
                rows, own = _select(rows, tokens != END), _select(own, tokens != END)
            if not active:
                break
            lane = Lane(rows, own | {"distances": np.arange(-step, 1)[None]})
        return written

    async def _start(self, prompts: list[str], adapted: bool) -> Lane:
        lanes = [encoder_lane([*self.vocabulary.encode(prompt), END], adapted) for prompt in prompts]
        encoded = [outputs["states"] for outputs, _ in await asyncio.gather(*map(self._encoder.run, lanes))]
        count, longest, width = len(prompts), max(map(len, encoded)), encoded[0].shape[1]
        memory = np.zeros((count, longest, width), np.float32)
        mask = np.full((count, 1, longest), -np.inf, np.float32)
        for index, states in enumerate(encoded):
            memory[index, : len(states)], mask[index, 0, : len(states)] = states, 0
        rows: Arrays = {
            "tokens": np.full(count, START),
            "adapted": np.full((count, 1), adapted, np.float32),
            "steering": np.zeros((count, width), np.float32),
            "wanted": np.ones(count, bool),
            "probes": np.zeros((count, PROBES), np.int64),
        }
        own: Arrays = {"memory": memory, "memory_mask": mask, "distances": np.zeros((1, 1), np.int64)}
        return Lane(rows, own | self._decoder.empty_cache(count))


def _select(arrays: Arrays, kept: np.ndarray) -> Arrays:
    return {name: value[kept] for name, value in arrays.items()}
