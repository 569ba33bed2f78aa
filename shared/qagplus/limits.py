"""The largest requests that the services accept."""

PASSAGE_CHARACTERS = 500_000
ITEMS = 200
AVOIDED_ITEMS = 1_000
HIDDEN_PIECES = 50
MESSAGE_BYTES = 16 * 2**20

PARAGRAPH_CHARACTERS = 2_000
PAIRS = 20
REFINED_AGREEMENT = 0.4
"""At this word F1 or less, the generator replaces a sampled answer with the one that it reads, if it can."""
QUESTIONS = 8
QUESTION_CHARACTERS = 400

SCORED_OPTIONS = 8
SCORED_QUESTION_CHARACTERS = 2_000
SCORED_OPTION_CHARACTERS = 1_000
