"""Sizes that the torch model and its ONNX graphs share."""

QUESTION_LATENT = 50
ANSWER_VARIABLES = 20
ANSWER_CLASSES = 10
STEER_GAIN = 8.0
"""T5 embeddings are large; the question latent that is added to them has to be as well."""


def reader_layers(encoder_layers: int) -> int:
    """The priors read the paragraph through the lower half of the encoder, where phrase structure is clearest."""
    return encoder_layers // 2
