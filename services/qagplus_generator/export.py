"""The Info-HCVAE's ONNX graphs: the adapted T5, the paragraph reader, and the priors with the answer decoder."""

from pathlib import Path

import numpy as np

from qagplus_generator.prompt import MAX_ANSWER_TOKENS
from qagplus_generator.shape import ANSWER_CLASSES, ANSWER_VARIABLES, QUESTION_LATENT, STEER_GAIN, reader_layers
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_serving.runtime.export_t5 import T5Graph, export_t5
from qagplus_serving.runtime.graph import Graph


def export_generator(checkpoint: Checkpoint, adapter: dict[str, np.ndarray], folder: Path, precision: str) -> None:
    backbone = {name.removeprefix("backbone."): value for name, value in adapter.items() if "lora" in name}
    export_t5(checkpoint, backbone, folder, precision)
    reader = T5Graph(checkpoint, {}, folder / "reader.onnx", precision)
    hidden = reader.encode(reader_layers(checkpoint.config["num_layers"]))
    reader.output("states", reader.norm(hidden, np.ones(checkpoint.config["d_model"], np.float32), 1e-6))
    reader.save()
    export_priors(adapter, folder / "priors.onnx")


def export_priors(adapter: dict[str, np.ndarray], path: Path) -> None:
    """Mirrors `training.latents.Latents`. The noise is an input, so the graph itself is deterministic."""
    graph = Graph(path, "float32")

    def dense(rows: str, name: str) -> str:
        return graph.op("Add", *graph.linear(rows, adapter[f"{name}.weight"]), adapter[f"{name}.bias"])

    def halves(rows: str) -> list[str]:
        return graph.ops("Split", 2, rows, axis=-1, num_outputs=2)

    width, encoder_width = adapter["latents.project.weight"].shape
    encoded = graph.input("encoded", np.float32, "tokens", encoder_width)
    states = graph.op("Gelu", dense(encoded, "latents.project"))
    channels = graph.op("Unsqueeze", graph.op("Transpose", states), [0])
    kernel = [adapter[f"latents.neighbours.{part}"] for part in ("weight", "bias")]
    near = graph.op("Transpose", graph.op("Squeeze", graph.op("Conv", channels, *kernel, pads=[2, 2]), [0]))
    states = graph.op("Add", states, graph.op("Gelu", near))
    summary = graph.op("ReduceMean", states, [0])

    mean, log_variance = halves(dense(summary, "latents.question_prior"))
    noise = graph.input("question_noise", np.float32, "samples", QUESTION_LATENT)
    zq = graph.op("Add", mean, graph.op("Mul", noise, graph.op("Exp", graph.op("Mul", log_variance, 0.5))))
    graph.output("steering", graph.op("Mul", dense(zq, "steer"), STEER_GAIN))

    match = graph.op("MatMul", dense(zq, "latents.answer_query"), graph.op("Transpose", states))
    attended = graph.op("MatMul", graph.op("Softmax", graph.op("Mul", match, width**-0.5)), states)
    joined = graph.op("Concat", zq, attended, graph.op("Expand", summary, graph.op("Shape", attended)), axis=-1)
    logits = graph.op("Reshape", dense(joined, "latents.answer_prior"), [-1, ANSWER_VARIABLES, ANSWER_CLASSES])
    gumbel = graph.input("answer_noise", np.float32, "samples", ANSWER_VARIABLES, ANSWER_CLASSES)
    za = graph.op("Flatten", graph.op("Hardmax", graph.op("Add", logits, gumbel)))

    code = graph.op("Unsqueeze", dense(za, "latents.answer_code"), [1])
    mixed = graph.op("Concat", graph.op("Add", states, code), graph.op("Mul", states, code), axis=-1)
    tokens = graph.op("Gelu", dense(mixed, "latents.answer_tokens"))
    first, last = halves(dense(tokens, "latents.answer_ends"))
    opens, closes = halves(dense(tokens, "latents.answer_edges"))
    position = graph.op("Range", 0, graph.op("Squeeze", graph.op("Shape", encoded, end=1)), 1)
    length = graph.op("Clip", graph.op("Sub", position, graph.op("Unsqueeze", position, [1])), 0, MAX_ANSWER_TOKENS - 1)
    both_ends = graph.op("MatMul", first, graph.op("Transpose", last, perm=[0, 2, 1]))
    by_length = graph.op("Gather", adapter["latents.answer_length"], length)
    graph.output(
        "answer_scores", graph.op("Sum", both_ends, opens, graph.op("Transpose", closes, perm=[0, 2, 1]), by_length)
    )
    graph.save()
