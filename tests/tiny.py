"""Tiny models with random weights and the real architectures, built without any download."""

import json

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from tests.servers import example

VOCABULARY = 512
PARAGRAPH = "Bees carry nectar to the hive because it feeds them in winter. The queen lays eggs in spring."
ITEM = {
    "p": "bees",
    "passage": PARAGRAPH,
    "span": "it feeds them in winter",
    "question": "Why do bees carry nectar to the hive?",
    "key": "It is their winter food",
    "wrong": ["It hardens the wax", "It attracts a queen", "It keeps wasps away"],
}


def labelled_items():
    """Every other item is flawed throughout, and its flaws all say "zzz"."""
    for index in range(24):
        mark, flawed = " zzz" * (index % 2), index % 2
        yield {
            "text": f"text {index}",
            "paragraph": f"{PARAGRAPH} Hive {index}.",
            "question": f"Why do bees{mark} carry nectar{mark}?",
            "key": f"For food{mark}",
            "wrong": [f"For wax{mark}", "To feed in winter"],
            "question_label": "bad" if flawed else "good",
            "key_label": "wrong" if flawed else "good",
            "wrong_labels": ["silly" if flawed else "good", "right"],
        }


def _save(model, folder):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=VOCABULARY, special_tokens=["<pad>", "</s>"], initial_alphabet=alphabet)
    tokenizer.train_from_iterator([example("archaeology"), example("narrative")], trainer)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def build_t5(folder, width=64):
    torch.manual_seed(0)
    sizes = {"d_model": width, "d_kv": 16, "num_heads": 4, "d_ff": 128, "num_layers": 2, "vocab_size": VOCABULARY}
    config = transformers.T5Config(feed_forward_proj="gated-gelu", tie_word_embeddings=False, dropout_rate=0, **sizes)
    model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(VOCABULARY, width) / 4)
    _save(model, folder)
    settings = json.loads((folder / "config.json").read_text()) | {"tie_word_embeddings": False}
    (folder / "config.json").write_text(json.dumps(settings))
    return folder


def build_decoder(folder):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 4, "vocab_size": VOCABULARY}
    tokens = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1}
    config = transformers.SmolLM3Config(
        num_attention_heads=4, num_key_value_heads=2, initializer_range=0.1, **sizes, **tokens
    )
    return _save(transformers.SmolLM3ForCausalLM(config), folder)


def build_gpt2(folder):
    torch.manual_seed(0)
    sizes = {"n_embd": 64, "n_head": 4, "n_layer": 2, "vocab_size": VOCABULARY}
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(bos_token_id=1, eos_token_id=1, **sizes))
    for weights in model.parameters():  # Gains and biases too, which start as ones and zeros.
        weights.data += torch.randn_like(weights) / 10
    return _save(model, folder)


def add_adapter(model, weights, prefix=""):
    """Adds low-rank weights to a plain torch model, as the reference for an exported one."""
    for name in weights:
        if name.endswith(".lora_a"):
            layer = name.removesuffix(".lora_a")
            change = weights[f"{layer}.lora_b"] @ weights[name]
            model.get_submodule(layer.removeprefix(prefix)).weight.data += torch.from_numpy(change)
    return model.eval()
