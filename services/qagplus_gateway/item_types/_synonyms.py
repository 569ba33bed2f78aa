"""The language model as a thesaurus."""

from qagplus_gateway.attempts import Job

SYNONYMOUS, _ALIKE = -4.0, -5.0


async def three_unlike(job: Job, options: list[str]) -> list[str]:
    """The first three of which none is a synonym of another, or fewer."""
    kept: list[str] = []
    while len(kept) < 2 and len(kept) + len(options) >= 3:
        first, *rest = options
        usual = await as_synonyms(job, first, rest)
        kept, options = [*kept, first], [option for option in rest if usual[option] < _ALIKE]
    return kept + options[:1]


async def as_synonyms(job: Job, word: str, options: list[str]) -> dict[str, float]:
    """Each option's log-probability as the word's first synonym. No sentence is shown, which it might merely suit."""
    ratings = await job.backends.rate(f"Synonyms of {word}:", [f" {option}" for option in options])
    return dict(zip(options, ratings, strict=True))
