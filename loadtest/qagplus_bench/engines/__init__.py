"""Our models on other engines, behind the calls that the pipeline makes of `T5` and of the writer's `LanedGraph`.

The untuned pipeline imports this package too, so it uses only what that version of the source has as well.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qagplus_distractor import server as distractor
from qagplus_generator import server as generator
from qagplus_serving.cpu import cpu_limit
from qagplus_serving.runtime.checkpoint import Adapter

OURS = "onnxruntime"
T5_ENGINES = ("transformers", "ctranslate2")
WRITER_ENGINES = ("transformers", "ctranslate2", "llama.cpp-q8_0", "llama.cpp-q4_0")


@dataclass(frozen=True)
class Models:
    generator: Adapter
    writer: Adapter
    converted: Path
    """Where other engines' files are kept."""
    threads: int

    @classmethod
    def shipped(cls, converted: Path) -> "Models":
        adapters = (Adapter(service.SHIPPED_ADAPTER, "lora_a") for service in (generator, distractor))
        return cls(next(adapters), next(adapters), converted, cpu_limit())


def open_t5(engine: str, models: Models) -> Any:
    if engine == "ctranslate2":
        from qagplus_bench.engines.ct2 import Ct2T5

        return Ct2T5(models)
    from qagplus_bench.engines.fp32 import TorchT5

    return TorchT5(models)


def open_writer(engine: str, models: Models) -> Any:
    if engine.startswith("llama.cpp"):
        from qagplus_bench.engines.llama import LlamaGraph

        return LlamaGraph(models, engine.removeprefix("llama.cpp-"))
    from qagplus_bench.engines.fp32 import TorchGraph

    return TorchGraph(models)
