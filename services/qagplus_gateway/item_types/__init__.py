"""The item types. Each module here is one, named after it, with a `write` coroutine and a `HIDES_TEXT` flag."""

import pkgutil
from importlib import import_module
from typing import Protocol, cast

from qagplus_gateway.attempts import Attempt, Job, Outcome


class ItemType(Protocol):
    HIDES_TEXT: bool
    """Whether its items blank or remove part of the passage. They go first, and other items keep clear of them."""

    async def write(self, job: Job, attempt: Attempt) -> Outcome:
        """Checked items on the attempt's window, if it can support any. The same attempt gives the same outcome."""


FILLERS = ("factual", "vocabulary")
"""Nearly any text supports these, so they make up for others."""
ITEM_TYPES = {
    module.name: cast(ItemType, import_module(f"{__name__}.{module.name}"))
    for module in pkgutil.iter_modules(__path__)
    if not module.name.startswith("_")
}
