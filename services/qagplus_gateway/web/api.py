"""The page's HTTP calls. Each passes the same gate as a gRPC call."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import asdict
from typing import Any, TypeVar

from aiohttp import web

from qagplus import documents, formats, limits
from qagplus.errors import InvalidInputError, QagError, UnavailableError
from qagplus.exams import EXAMS, NO_EXAM
from qagplus.formats.versions import MOST_VERSIONS
from qagplus.passage import clean_passage
from qagplus.settings import ServerSettings
from qagplus_gateway.backends import Backends
from qagplus_gateway.item_types import ITEM_TYPES
from qagplus_gateway.quiz_maker import quiz_events
from qagplus_gateway.web.bodies import as_dict, read_body, read_quiz_request
from qagplus_gateway.web.downloads import download
from qagplus_gateway.web.errors import error_body
from qagplus_gateway.web.guard import check_caller
from qagplus_serving.gate import Gate

Result = TypeVar("Result")
_INFO = {
    "limits": {
        "items": limits.ITEMS,
        "avoided_items": limits.AVOIDED_ITEMS,
        "file_bytes": documents.MAX_FILE_BYTES,
        "versions": MOST_VERSIONS,
    },
    "suffixes": documents.SUFFIXES,
    "formats": [asdict(format) for format in formats.FORMATS.values()],
    "papers": list(formats.PAPERS),
    "exams": [{"name": exam.name, "title": exam.title} for exam in (NO_EXAM, *EXAMS.values())],
    "types": list(ITEM_TYPES),
}


class Api:
    def __init__(self, settings: ServerSettings, gate: Gate, backends: Backends) -> None:
        self._settings, self._gate, self._backends = settings, gate, backends
        self._turn = asyncio.Lock()
        self._running: set[asyncio.Task[Any]] = set()
        self._draining = False

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/info", self._info),
            web.post("/api/clean", self._json_call("CleanPassage", self._clean)),
            web.post("/api/read", self._json_call("ReadDocument", self._read)),
            web.post("/api/quiz", self._stream_quiz),
            web.post("/api/open", self._json_call("OpenQuiz", self._open)),
            web.post("/api/export", self._json_call("ExportQuiz", self._export)),
        ]

    async def drain(self, seconds: float) -> None:
        """Refuses new calls, and waits this long at most for the running ones."""
        self._draining = True
        if self._running:
            await asyncio.wait(self._running, timeout=seconds)

    def _arrive(self, request: web.Request) -> None:
        check_caller(request, self._settings)
        if self._draining:
            raise UnavailableError("The server is shutting down")
        task = asyncio.current_task()
        assert task
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    def _json_call(
        self, method: str, answer: Callable[[web.Request], Awaitable[Any]]
    ) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            self._arrive(request)
            with self._gate.admit(method, request.headers):
                return web.json_response(await answer(request))

        return handle

    async def _info(self, request: web.Request) -> web.Response:
        self._arrive(request)
        with self._gate.admit("PageInfo", request.headers, counted=False):
            return web.json_response(_INFO)

    async def _clean(self, request: web.Request) -> dict[str, str]:
        text = (await read_quiz_request(request)).passage
        return {"passage": await asyncio.to_thread(clean_passage, text)}

    async def _read(self, request: web.Request) -> dict[str, str]:
        data = await read_body(request, documents.MAX_FILE_BYTES)
        name = f"upload{request.query.get('suffix', '')}"
        return {"passage": await self._in_turn(lambda: documents.read_document(data, name))}

    async def _open(self, request: web.Request) -> dict[str, Any]:
        data = await read_body(request)
        return await self._in_turn(lambda: as_dict(formats.load_quiz(data)))

    async def _export(self, request: web.Request) -> dict[str, Any]:
        format, paper = request.query.get("format", "json"), request.query.get("paper", "a4")
        try:
            versions = int(request.query.get("versions", 1))
        except ValueError:
            raise InvalidInputError("The number of versions must be a whole number") from None
        data = await read_body(request)
        return await self._in_turn(lambda: download(data, format, versions, paper))

    async def _stream_quiz(self, request: web.Request) -> web.StreamResponse:
        self._arrive(request)
        # The second header keeps nginx from holding the lines back.
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"})
        try:
            with self._gate.admit("StreamQuiz", request.headers):
                async with aclosing(quiz_events(self._backends, await read_quiz_request(request))) as events:
                    async for event in events:
                        # Not before the first event, so that a refusal gets its HTTP status.
                        await response.prepare(request)
                        await response.write(_line(as_dict(event)))
        except QagError as error:
            if not response.prepared:
                raise
            await response.write(_line(error_body(error)))
        except ConnectionError:
            pass  # The caller has left.
        return response

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        """Runs `work` in a thread, one at a time: files take much memory, and their libraries are not thread-safe."""
        async with self._turn:
            job = asyncio.ensure_future(asyncio.to_thread(work))
            try:
                return await asyncio.shield(job)
            finally:
                # A thread cannot be cancelled, so a caller who has left keeps the turn until it ends.
                await asyncio.gather(job, return_exceptions=True)


def _line(fields: dict[str, Any]) -> bytes:
    return f"{json.dumps(fields)}\n".encode()
