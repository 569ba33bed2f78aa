"""Makes quizzes with the pipeline as it stood before tuning, whose source must come first on the import path.

It runs in one process, with no gRPC, which can only favour it.
"""

import asyncio
import time
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

from qagplus.settings import MODEL_SERVICES, ServerSettings
from qagplus.v1.quiz_pb2 import StreamQuizRequest
from qagplus_bench.engines import Models, open_t5, open_writer
from qagplus_gateway.backends import Backends
from qagplus_gateway.quiz_maker import quiz_events
from qagplus_serving.runtime.cache import ExportedModel


def quizzes(engines: list[str], folders: dict[str, str], models: Models, passages: list[str]) -> list[dict[str, float]]:
    """`engines` are for Flan-T5 and the writer; with none, it runs on its own ONNX graphs.

    Other engines take tokenizers from `folders`, and the generator's small latent networks, which stay on ONNX Runtime.
    """
    settings, services = ServerSettings(), {}
    if engines:
        t5, graph = open_t5(engines[0], models), open_writer(engines[1], models)
        patch("qagplus_generator.sampler.T5", return_value=t5).start()
        patch("qagplus_scorer.reader.T5", return_value=t5).start()
        patch("qagplus_distractor.writer.LanedGraph", return_value=graph).start()
    for name in MODEL_SERVICES:
        module = import_module(f"qagplus_{name}.server")
        service = services[name] = getattr(module, f"{name.title()}Service")(settings)
        if engines:
            exporter = "exported_answerer" if name == "scorer" else "exported"
            patch.object(module, exporter, return_value=ExportedModel(Path(folders[name]), "", "", "")).start()
        service.load(service.prepare(), models.threads)

    async def call(backend: Any, stub: type, method: str, request: Any) -> Any:
        (service,) = (each for each in services.values() if hasattr(each, method))
        return await getattr(service, method)(request, None)

    async def timed(passage: str) -> dict[str, float]:
        started, items = time.perf_counter(), 0
        async for event in quiz_events(Backends(settings), StreamQuizRequest(passage=passage)):
            items += event.HasField("item")
        return {"items": items, "seconds": time.perf_counter() - started}

    async def run() -> list[dict[str, float]]:
        for service in services.values():
            await service.warm_up()
        return [await timed(passage) for passage in passages]

    with patch("qagplus_gateway.backends._Backend.call", call), patch.object(Backends, "models"):
        return asyncio.run(run())
