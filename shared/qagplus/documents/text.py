"""Turns bytes into text."""

from qagplus.errors import InvalidInputError

# Left to choose among all encodings, the detector reads short cp1252 samples as Central European.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise InvalidInputError("The file is binary data, or its encoding is unclear; save it as UTF-8 text.")
    return str(match)
