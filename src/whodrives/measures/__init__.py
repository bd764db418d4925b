"""Measures of coupling. A new one is a file here and a line in `MEASURES`."""

from whodrives.measures.base import Measure
from whodrives.measures.continuity import Continuity
from whodrives.measures.cross_map import CrossMap
from whodrives.measures.granger import Granger
from whodrives.measures.interdependence import Interdependence
from whodrives.measures.prediction_gain import PredictionGain
from whodrives.measures.transfer_entropy import TransferEntropy

MEASURES: dict[str, Measure] = {
    "crossmap": CrossMap(),
    **{kind: Interdependence(kind) for kind in "SHNML"},
    "continuity": Continuity(),
    "granger": Granger(),
    "transfer-entropy": TransferEntropy(),
    "prediction-gain": PredictionGain(),
}
"""Every measure with its default settings, by its name on the command line."""

__all__ = [
    "MEASURES",
    "Continuity",
    "CrossMap",
    "Granger",
    "Interdependence",
    "Measure",
    "PredictionGain",
    "TransferEntropy",
]
