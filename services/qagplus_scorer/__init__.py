"""ScorerService: how an answer model reads an item."""
