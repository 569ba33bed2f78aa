"""Fetches and loads the paper recipe's models, which no other recipe pays for."""

from pathlib import Path

from qagplus.errors import QagError
from qagplus.settings import ServerSettings
from qagplus_distractor.recipes.export_gpt2 import TOKEN_VECTORS, export_gpt2
from qagplus_distractor.recipes.paper import PaperRecipe
from qagplus_distractor.recipes.vectors import WordVectors, word2vec_file
from qagplus_serving.cpu import cpu_limit
from qagplus_serving.runtime.cache import exported
from qagplus_serving.runtime.checkpoint import Vocabulary
from qagplus_serving.runtime.session import Hardware, LanedGraph


def prepare(settings: ServerSettings) -> tuple[Path, Path | None]:
    """GPT-2's folder, and the file of word vectors if the settings name any."""
    vectors = word2vec_file(settings.vectors) if settings.vectors else None
    try:
        return exported("paper-recipe", settings.paper_model, None, settings.device, export_gpt2).folder, vectors
    except OSError as error:
        advice = "`qagplus prepare distractor --recipe paper` does it ahead"
        raise QagError(f"Could not export {settings.paper_model} ({error.strerror}); {advice}") from error


def load(settings: ServerSettings) -> PaperRecipe:
    folder, file = prepare(settings)
    vocabulary = Vocabulary(folder / "tokenizer.json")
    vectors = WordVectors.of_word2vec(file) if file else WordVectors.of_tokens(folder / TOKEN_VECTORS, vocabulary)
    hardware = Hardware(settings.device, settings.threads or cpu_limit())
    return PaperRecipe(LanedGraph([folder / "decoder.onnx"], hardware), vocabulary, vectors)
