"""The distractor service works on many small requests at once, and on few large ones."""

import asyncio
from types import SimpleNamespace

import pytest

from qagplus.settings import ServerSettings
from qagplus.v1.distractor_pb2 import RateTextsRequest
from qagplus_distractor.server import DistractorService


@pytest.mark.parametrize(("characters", "most"), [(10, 16), (1_000, 4)])
def test_requests_at_once_follow_their_size(characters, most):
    running = []

    async def rate(start, endings):
        running.append(1)
        try:
            await asyncio.sleep(0.01)
            return [len(running)]
        finally:
            running.pop()

    async def flood():
        service = DistractorService(ServerSettings())
        service.drafter = SimpleNamespace(rate=rate)
        request = RateTextsRequest(endings=["x" * characters] * 8)
        calls = [asyncio.create_task(service.RateTexts(request, None)) for _ in range(60)]
        await asyncio.sleep(0)
        for call in calls[::3]:
            call.cancel()
        answers = await asyncio.gather(*calls[1::3], *calls[2::3])
        return max(answer.log_probabilities[0] for answer in answers)

    assert asyncio.run(flood()) == most
