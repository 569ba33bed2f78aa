"""Tiny encoders with random weights and the real architectures."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from tests.servers import example

POSITIONS = 160
_VOCABULARY = 600
_DEBERTA_V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "position_buckets": 32,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
    "type_vocab_size": 0,
}
KINDS = {
    "bert": {},
    "roberta": {"type_vocab_size": 1, "max_position_embeddings": POSITIONS + 2},
    "albert": {"embedding_size": 32},
    "electra": {"embedding_size": 32},
    "deberta-v2": _DEBERTA_V3,
}


def build_encoder(kind, folder, head=transformers.AutoModelForMultipleChoice, spread=0.1):
    """`head=transformers.AutoModel` gives an untuned base model."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    sizes |= {"vocab_size": _VOCABULARY, "max_position_embeddings": POSITIONS, "pad_token_id": 1}
    sizes |= {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0.01}
    model = head.from_config(transformers.AutoConfig.for_model(kind, initializer_range=spread, **sizes | KINDS[kind]))
    # Biases and gains start as zeros and ones, which would hide one that is left out.
    for value in model.parameters():
        if value.ndim == 1:
            value.data += spread * torch.randn_like(value)
    model.save_pretrained(folder)
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    control, alphabet = ["[CLS]", "[PAD]", "[SEP]"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=_VOCABULARY, special_tokens=control, initial_alphabet=alphabet)
    tokenizer.train_from_iterator([example("archaeology"), example("narrative")], trainer)
    processor = processors.RobertaProcessing if kind == "roberta" else processors.BertProcessing
    tokenizer.post_processor = processor(("[SEP]", 2), ("[CLS]", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
