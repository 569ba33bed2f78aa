"""Reads request bodies within limits, and writes messages as JSON."""

import asyncio
from typing import Any

from aiohttp import web
from google.protobuf import json_format
from google.protobuf.message import Message

from qagplus import limits
from qagplus.errors import DeadlineError, InvalidInputError
from qagplus.v1.quiz_pb2 import StreamQuizRequest

_UPLOAD_SECONDS = 300
"""A stalled upload gives up its place at the gate after this long."""


async def read_body(request: web.Request, limit: int = limits.MESSAGE_BYTES) -> bytes:
    too_large = InvalidInputError(f"The request is larger than the limit of {limit // 2**20} MB")
    if (request.content_length or 0) > limit:
        raise too_large
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            return await request.clone(client_max_size=limit).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise DeadlineError(f"The upload took longer than the limit of {_UPLOAD_SECONDS} seconds") from None


async def read_quiz_request(request: web.Request) -> StreamQuizRequest:
    data = await read_body(request)
    try:
        return await asyncio.to_thread(json_format.Parse, data, StreamQuizRequest())
    except (json_format.ParseError, UnicodeError):
        # Protobuf's own message may quote the passage.
        fields = ", ".join(field.name for field in StreamQuizRequest.DESCRIPTOR.fields)
        raise InvalidInputError(f"The body must be a StreamQuizRequest as UTF-8 JSON, with fields {fields}") from None


def as_dict(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
