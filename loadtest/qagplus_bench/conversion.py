"""Converts the shipped models, with their adapters merged in, for CTranslate2 and llama.cpp."""

import ctypes
import shutil
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np
import torch
import transformers
from ctranslate2.converters import Converter
from ctranslate2.converters.transformers import LlamaLoader, T5Loader
from llama_cpp._logger import set_verbose

from qagplus_bench.engines import Models
from qagplus_bench.engines.fp32 import loaded
from qagplus_serving.runtime.checkpoint import Adapter

_QUANTISATIONS = {"q8_0": llama_cpp.LLAMA_FTYPE_MOSTLY_Q8_0, "q4_0": llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0}


def convert(models: Models) -> None:
    folder = models.converted.with_suffix(".unfinished")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, adapted in (("t5", False), ("t5-adapted", True)):
        model = loaded(transformers.T5ForConditionalGeneration, models.generator, adapted)
        _to_ct2(T5Loader()(model, _tokenizer(models.generator)), folder / name)
    model = loaded(transformers.AutoModelForCausalLM, models.writer, dtype=torch.float16)
    _to_gguf(model, folder)
    # CTranslate2 has no converter for SmolLM3, which is Llama without rotary positions in some layers.
    spec = LlamaLoader()(model, _tokenizer(models.writer))
    for layer, has_rotary in zip(spec.decoder.layer, model.config.no_rope_layers, strict=True):
        if not has_rotary:
            del layer.self_attention.rotary_dim
    spec.config.bos_token = spec.config.eos_token
    _to_ct2(spec, folder / "writer")
    folder.rename(models.converted)


def _tokenizer(adapter: Adapter) -> Any:
    return transformers.AutoTokenizer.from_pretrained(adapter.backbone)


def _to_ct2(spec: Any, folder: Path) -> None:
    class Loaded(Converter):
        def _load(self) -> Any:
            return spec

    Loaded().convert(str(folder), quantization="int8")


def _to_gguf(model: Any, folder: Path) -> None:
    config, whole = model.config, folder / "writer.gguf"
    writer = gguf.GGUFWriter(whole, "smollm3")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_vocab_size(config.vocab_size)
    writer.add_tokenizer_model("none")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config.num_hidden_layers)
    half_head = config.hidden_size // config.num_attention_heads // 2
    for name, parameter in model.named_parameters():
        tensor = parameter.numpy()
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring channels, where transformers pairs a head's two halves.
            tensor = tensor.reshape(-1, 2, half_head, config.hidden_size).swapaxes(1, 2).reshape(tensor.shape)
        writer.add_tensor(names.get_name(name, (".weight",)), tensor if tensor.ndim > 1 else tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    set_verbose(False)
    for name, kind in _QUANTISATIONS.items():
        settings = llama_cpp.llama_model_quantize_default_params()
        settings.ftype = kind
        if llama_cpp.llama_model_quantize(bytes(whole), bytes(folder / f"writer-{name}.gguf"), ctypes.byref(settings)):
            raise RuntimeError(f"llama.cpp could not quantise the writer to {name}")
    whole.unlink()
