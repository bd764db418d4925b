"""Choosing an embedding and a Theiler window from the data. Each choice keeps its curve."""

from whodrives.selection.choices import Curve, DelayChoice, EmbeddingChoice, TheilerChoice
from whodrives.selection.delay import choose_delay
from whodrives.selection.embedding import choose_embedding
from whodrives.selection.theiler import choose_theiler

__all__ = [
    "Curve",
    "DelayChoice",
    "EmbeddingChoice",
    "TheilerChoice",
    "choose_delay",
    "choose_embedding",
    "choose_theiler",
]
