"""The Quiz message as proto3 JSON: the one format that is also read back."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.checks import check_quiz

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Quiz


def write(quiz: Quiz) -> Export:
    from google.protobuf.json_format import MessageToJson

    text = MessageToJson(
        quiz, preserving_proto_field_name=True, always_print_fields_with_no_presence=True, ensure_ascii=False
    )
    return Export([ExportFile("", f"{text}\n".encode())])


def load_quiz(data: bytes) -> Quiz:
    """Reads and checks a quiz that was saved in the `json` format."""
    from google.protobuf.json_format import ParseDict, ParseError

    from qagplus.v1.common_pb2 import Quiz

    if len(data) > limits.MESSAGE_BYTES:
        raise InvalidInputError(f"The quiz file is larger than {limits.MESSAGE_BYTES // 2**20} MiB.")
    try:
        fields = json.loads(data)
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            f"The quiz file is not valid JSON: see line {error.lineno}, column {error.colno}."
        ) from None
    except (ValueError, RecursionError):
        raise InvalidInputError("The quiz file is not JSON in UTF-8 or UTF-16.") from None
    if not isinstance(fields, dict):
        raise InvalidInputError("The quiz file must hold one JSON object, with a passage and items.")
    try:
        quiz = ParseDict(fields, Quiz())
    except ParseError as error:
        raise InvalidInputError(f"The file is not a QAG+ quiz: {_cause(str(error))}.") from None
    check_quiz(quiz)
    return quiz


def _cause(message: str) -> str:
    """Names the field only, as protobuf's message may quote the passage."""
    if unknown := re.search(r'no field named "\w{2,40}"', message):
        return f"a quiz has {unknown[0]}"
    path = ".".join(re.findall(r"Failed to parse (\w+) field", message))
    return f"{path or 'it'} holds the wrong kind of value"
