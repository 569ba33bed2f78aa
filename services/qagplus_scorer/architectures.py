"""The encoders that can be answer models, and what transformers calls their layers."""

from dataclasses import dataclass, field
from typing import Any

from qagplus.errors import InvalidInputError

ENCODERS = "BERT, RoBERTa, ALBERT, ELECTRA or DeBERTa-v3"


@dataclass(frozen=True)
class Layout:
    """The defaults are BERT's."""

    prefix: str
    embedding_projection: str = "embeddings_project"
    layer: str = "encoder.layer.{}"
    projections: tuple[str, str, str] = ("attention.self.query", "attention.self.key", "attention.self.value")
    after_attention: tuple[str, str] = ("attention.output.dense", "attention.output.LayerNorm")
    widening: str = "intermediate.dense"
    after_widening: tuple[str, str] = ("output.dense", "output.LayerNorm")
    pooler: str = "pooler.dense"
    pooler_activation: str = "Tanh"
    relative: bool = False
    """Attention knows the distance between two tokens, rather than each token its position."""
    assumed: dict[str, list[Any]] = field(default_factory=dict)
    """The values of config.json that the graph is right for; None stands for an absent entry."""


_ASSUMED_BY_ALL: dict[str, list[Any]] = {
    "hidden_act": ["gelu", "gelu_new", "gelu_pytorch_tanh"],
    "position_embedding_type": [None, "absolute"],
    "is_decoder": [None, False],
}
LAYOUTS = {
    "bert": Layout("bert"),
    "roberta": Layout("roberta"),
    "electra": Layout(
        "electra",
        pooler="sequence_summary.summary",
        pooler_activation="Gelu",
        assumed={
            "summary_type": [None, "first"],
            "summary_activation": [None, "gelu"],
            "summary_use_proj": [None, True],
        },
    ),
    "albert": Layout(
        "albert",
        embedding_projection="encoder.embedding_hidden_mapping_in",
        layer="encoder.albert_layer_groups.0.albert_layers.0",
        projections=("attention.query", "attention.key", "attention.value"),
        after_attention=("attention.dense", "attention.LayerNorm"),
        widening="ffn",
        after_widening=("ffn_output", "full_layer_layer_norm"),
        pooler="pooler",
        assumed={"num_hidden_groups": [None, 1], "inner_group_num": [None, 1]},
    ),
    "deberta-v2": Layout(
        "deberta",
        projections=("attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj"),
        pooler_activation="Gelu",
        relative=True,
        assumed={
            "relative_attention": [True],
            "share_att_key": [True],
            "position_biased_input": [False],
            "norm_rel_ebd": ["layer_norm"],
            "pos_att_type": ["p2c|c2p", "c2p|p2c", ["p2c", "c2p"], ["c2p", "p2c"]],
            "max_relative_positions": [None, -1],
            "conv_kernel_size": [None, 0],
            "pooler_hidden_act": [None, "gelu"],
        },
    ),
}


def layout_of(config: dict[str, Any]) -> Layout:
    """Refuses a variant that the graph would get wrong."""
    if (kind := config.get("model_type")) not in LAYOUTS:
        raise InvalidInputError(f"A multiple-choice model must be {ENCODERS}, and this one is {kind}")
    for name, values in (_ASSUMED_BY_ALL | LAYOUTS[kind].assumed).items():
        if config.get(name) not in values:
            raise InvalidInputError(f"This variant of {kind} is not supported: its {name} is {config.get(name)}")
    return LAYOUTS[kind]
