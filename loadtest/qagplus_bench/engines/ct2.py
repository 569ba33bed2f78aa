"""CTranslate2 in int8: greedy, in batches that it sorts by length."""

import json
from typing import Any

import ctranslate2
import numpy as np

from qagplus_bench.engines import Models
from qagplus_bench.engines.common import BatchedT5, written
from qagplus_serving.runtime.t5 import Written

_GREEDY = {"beam_size": 1, "min_decoding_length": 0, "max_input_length": 0, "length_penalty": 0}
_BATCHES = {"max_batch_size": 4096, "batch_type": "tokens"}


class Ct2T5(BatchedT5):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        folders = {False: models.converted / "t5", True: models.converted / "t5-adapted"}
        self._translators = {
            adapted: ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=models.threads)
            for adapted, folder in folders.items()
        }
        self._pieces = json.loads((folders[False] / "shared_vocabulary.json").read_bytes())
        self._ids = {piece: index for index, piece in enumerate(self._pieces)}

    def first_logits(self, sources: list[list[int]]) -> list[np.ndarray]:
        results = self._translate(False, sources, max_decoding_length=1, return_logits_vocab=True)
        return [np.array(result.logits[0][0]) for result in results]

    def decoded(self, limit: int, adapted: bool, banned: int, sources: list[list[int]]) -> list[Written]:
        settings = {"max_decoding_length": limit, "suppress_sequences": [[self._pieces[banned]]] * (banned >= 0)}
        results = self._translate(adapted, sources, return_scores=True, return_end_token=True, **settings)
        return [written([self._ids[piece] for piece in each.hypotheses[0]], each.scores[0]) for each in results]

    def _translate(self, adapted: bool, sources: list[list[int]], **settings: Any) -> list[Any]:
        pieces = [[self._pieces[token] for token in source] for source in sources]
        return self._translators[adapted].translate_batch(pieces, **_GREEDY, **_BATCHES, **settings)
