"""Continues a list with the writer's language model."""

import re

from qagplus.v1.distractor_pb2 import Member
from qagplus_distractor.decoding import GREEDY, Decoder, Line
from qagplus_serving.runtime.causal import TRUNK, Branch

_MEMBERS = 16
_MEMBER_TOKENS = 6
_END = re.compile(r"[^\w '’-]| (?:and|or)\b")


async def next_members(decoder: Decoder, start: str) -> list[Member]:
    """The likeliest phrases to follow `start`, each with a first token of its own. The tree must be empty."""
    (firsts,) = await decoder.openings([TRUNK], [decoder.vocabulary.encode(f"\n{start}")])
    worded = [line for line in firsts if line.text.strip() and not _END.search(line.text)][:_MEMBERS]
    begun: dict[Branch, Line] = {(number,): line for number, line in enumerate(worded)}
    starts = {branch: (line.tokens[:], GREEDY) for branch, line in begun.items()}
    lines = await decoder.lines(starts, _MEMBER_TOKENS, lambda text: bool(_END.search(text)), begun)
    members = [
        Member(text=line.text[: end.start()].strip(), log_probability=sum(line.scores))
        for line in lines.values()
        if (end := _END.search(line.text))
    ]
    return sorted(members, key=lambda member: -member.log_probability)
