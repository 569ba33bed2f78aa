"""Has a multiple-choice encoder pick an option."""

import asyncio
import json
from pathlib import Path

import numpy as np

from qagplus.sentences import Span
from qagplus_scorer.export_encoder import GRAPH
from qagplus_scorer.framing import Framed, Framer
from qagplus_serving.batching import Batcher
from qagplus_serving.runtime.session import Hardware, open_session


class Chooser:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._framer = Framer(folder / "tokenizer.json", json.loads((folder / "config.json").read_bytes()))
        self._session = open_session(folder / GRAPH, hardware)
        self._queue: Batcher[Framed, np.ndarray] = Batcher(
            lambda items: list(map(self._scores, items)), max_entries=1, max_tokens=0
        )

    async def pick(self, passage: str, question: str, options: list[str]) -> tuple[list[float], list[Span]]:
        """Each option's probability, and the part of the passage that was read if it did not all fit."""
        item = await asyncio.to_thread(self._framer.frame, passage, question, options)
        scores = await self._queue.submit(item, sum(map(len, item.sequences)))
        return np.exp(scores - np.logaddexp.reduce(scores)).tolist(), item.excerpts

    def _scores(self, item: Framed) -> np.ndarray:
        scores = []
        for tokens in item.sequences:
            positions = np.arange(len(tokens))
            segments = (positions >= item.second_segment).astype(np.int64)
            (score,) = self._session.run(
                None, {"tokens": np.array(tokens), "segments": segments, "positions": positions}
            )
            scores.append(score.item())
        return np.array(scores)
