"""The generator's gRPC face."""

from math import inf
from pathlib import Path
from typing import Any, ClassVar

import grpc

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.sentences import Span
from qagplus.v1 import common_pb2, generator_pb2, generator_pb2_grpc
from qagplus_generator.export import export_generator
from qagplus_generator.sampler import Sampler, Wish
from qagplus_serving.runtime.cache import ExportedModel, exported
from qagplus_serving.runtime.checkpoint import Adapter
from qagplus_serving.runtime.session import Hardware
from qagplus_serving.service import ModelService, check_size, check_text

SHIPPED_ADAPTER = Path(__file__).parent / "weights" / "info-hcvae.safetensors"
_DEFAULT_PAIRS = 5


class GeneratorService(ModelService, generator_pb2_grpc.GeneratorServiceServicer):
    name = "generator"
    limits: ClassVar = {"paragraph_characters": limits.PARAGRAPH_CHARACTERS, "pairs": limits.PAIRS}

    def register(self, server: grpc.aio.Server) -> list[str]:
        generator_pb2_grpc.add_GeneratorServiceServicer_to_server(self, server)
        return ["qagplus.v1.GeneratorService"]

    def prepare(self) -> ExportedModel:
        adapter = Adapter(Path(self.settings.generator_adapter or SHIPPED_ADAPTER), holding="steer.weight")
        return exported(self.name, adapter.backbone, adapter, self.settings.device, export_generator)

    def load(self, exported: ExportedModel, threads: int) -> None:
        self.sampler = Sampler(exported.folder, Hardware(self.settings.device, threads))

    async def warm_up(self) -> None:
        await self.sampler.ask([("Bees make honey.", Span(0, 4))], None)

    async def GeneratePairs(
        self, request: generator_pb2.GeneratePairsRequest, context: Any
    ) -> generator_pb2.GeneratePairsResponse:
        paragraph, count = request.paragraph, request.count if request.HasField("count") else _DEFAULT_PAIRS
        check_text("paragraph", paragraph, limits.PARAGRAPH_CHARACTERS)
        check_size("pairs", count, 1, limits.PAIRS)
        check_size("best pairs", request.best, 0, limits.PAIRS)
        check_size("words in the longest answer", request.longest_answer, 0, limits.PARAGRAPH_CHARACTERS)
        check_size("ranges", len(request.focus) + len(request.avoid), 0, limits.PARAGRAPH_CHARACTERS)
        focus, avoid = ([Span(span.start, span.end) for span in spans] for spans in (request.focus, request.avoid))
        if not all(0 <= span.start <= span.end <= len(paragraph) for span in focus + avoid):
            raise InvalidInputError("A range lies outside the paragraph")
        least = request.least_log_probability if request.HasField("least_log_probability") else -inf
        wish = Wish(focus, avoid, request.best, request.longest_answer, least)
        async with self.working:
            pairs = await self.sampler.pairs(paragraph, count, request.seed, wish)
        return generator_pb2.GeneratePairsResponse(
            pairs=[
                generator_pb2.Pair(
                    question=pair.question,
                    answer=pair.span.of(paragraph),
                    span=common_pb2.Span(start=pair.span.start, end=pair.span.end),
                    agreement=pair.agreement,
                    refined=pair.refined,
                    log_probability=pair.log_probability,
                )
                for pair in pairs
            ]
        )
