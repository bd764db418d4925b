"""The main job: from a file or table to verdicts."""

from whodrives.analysis.job import analyze, named_series
from whodrives.analysis.result import JSON_FORMAT, Analysis

__all__ = ["JSON_FORMAT", "Analysis", "analyze", "named_series"]
