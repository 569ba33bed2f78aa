"""Toy servers that a test can hold still at a chosen point, so that nothing depends on speed.

A point is held while a file of its name exists:
  load     the model has not loaded
  warm_up  it has loaded, and is not warm
  step     a model run does not finish
  stream   the gateway stops after a stream's first item
  fault    writing options raises an error that quotes the paragraph
"""

import asyncio
import os
import sys
import tempfile
import time
from contextlib import aclosing, contextmanager
from pathlib import Path

from qagplus.settings import ServerSettings
from qagplus_serving.batching import MODEL_THREAD
from qagplus_serving.logs import log
from qagplus_serving.server import serve
from tests.servers import ToyServer, until
from tests.toys import toy_service


class StagedServer(ToyServer):
    module = __name__

    def __init__(self, service, environment=None, held=(), **settings):
        self._stage = tempfile.TemporaryDirectory()
        for point in held:
            Path(self._stage.name, point).touch()
        super().__init__(service, {"STAGE": self._stage.name} | (environment or {}), **settings)

    def release(self, point):
        Path(self._stage.name, point).unlink(missing_ok=True)

    @contextmanager
    def holding(self, point):
        Path(self._stage.name, point).touch()
        try:
            yield
        finally:
            self.release(point)

    def wait_for_depth(self, requests):
        until(lambda: self.metric("qagplus_queue_depth") == requests)

    def __exit__(self, *_):
        super().__exit__()
        self._stage.cleanup()


def _is_held(point):
    return Path(os.environ["STAGE"], point).exists()


def _wait(point):
    while _is_held(point):
        time.sleep(0.01)


def _stage_gateway(service):
    stream = service.StreamQuiz

    async def held_stream(request, context):
        async with aclosing(stream(request, context)) as events:
            async for event in events:
                yield event
                while event.HasField("item") and _is_held("stream"):
                    await asyncio.sleep(0.01)

    service.StreamQuiz = held_stream


def _stage_model(service):
    load, warm_up = service.load, service.warm_up

    def held_load(exported, threads):
        log.info("load", extra={"fields": {"threads": threads}})
        _wait("load")
        load(exported, threads)

    async def held_warm_up():
        log.info("warm_up")
        await asyncio.to_thread(_wait, "warm_up")
        await warm_up()

    service.load, service.warm_up = held_load, held_warm_up
    submit = MODEL_THREAD.submit
    MODEL_THREAD.submit = lambda run, *arguments: submit(lambda: _wait("step") or run(*arguments))


def _stage_fault(service):
    write = service.WriteOptions

    async def fail(paragraph):
        raise ValueError(paragraph)

    async def faulty_write(request, context):
        if _is_held("fault"):
            # asyncio itself reports the failure of a task that nobody awaits.
            asyncio.create_task(fail(request.paragraph))  # noqa: RUF006
            await fail(request.paragraph)
        return await write(request, context)

    service.WriteOptions = faulty_write


if __name__ == "__main__":
    service = toy_service(sys.argv[1], ServerSettings.load())
    (_stage_gateway if service.name == "gateway" else _stage_model)(service)
    if service.name == "distractor":
        _stage_fault(service)
    serve(service, lambda address: print(address, flush=True))
