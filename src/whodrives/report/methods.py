"""The methods paragraph, and its references. Each method describes itself, beside its code."""

from __future__ import annotations

import re

from whodrives import __version__
from whodrives.analysis import Analysis
from whodrives.inference.network import explain as network
from whodrives.inference.verdict.result import Direction
from whodrives.wording import count, listing

_PAIR = (
    "Each series was forecast from its own past, allowing for trend and season, and it was tested "
    "whether the other's past improves that forecast, with a correction for the search over delays."
)
_CLASSICS = (
    "For comparison, the figures show convergent cross mapping (Sugihara et al. 2012) and its scan "
    "over lags (Ye et al. 2015), the rank interdependence L (Chicharro and Andrzejak 2009), linear "
    "Granger causality (Granger 1969) and the continuity statistic (Nichkawde)."
)
_CLASSIC_REFERENCES = (
    "Chicharro, D. and Andrzejak, R. G. (2009). Reliable detection of directional couplings "
    "using rank statistics. Physical Review E 80, 026217.",
    "Granger, C. W. J. (1969). Investigating causal relations by econometric models and "
    "cross-spectral methods. Econometrica 37, 424-438.",
    "Nichkawde, C. Model-free measure of coupling from embedding principle.",
    "Sugihara, G. et al. (2012). Detecting causality in complex ecosystems. Science 338, 496-500.",
    "Ye, H. et al. (2015). Distinguishing time-delayed causal interactions using convergent cross "
    "mapping. Scientific Reports 5, 14750.",
)


def methods(analysis: Analysis, classics: bool) -> tuple[str, list[str]]:
    """A paragraph for a paper, and what it cites."""
    finding = analysis.finding
    METHODS, REFERENCES = (
        (_PAIR, ()) if isinstance(finding, Direction) else (network.METHODS, network.REFERENCES)
    )

    step = analysis.record.step
    spacing = f", {step.describe(1)} apart" * (step.unit != "step")
    sentences = [
        f"Causal direction among {listing(analysis.series, 6)} "
        f"({count(analysis.n_samples, 'sample')}{spacing}) was assessed with whodrives "
        f"{__version__} (seed {analysis.seed}), at a level of {finding.alpha:g}.",
        *analysis.filters.described(),
        METHODS,
    ]
    if finding.given:
        sentences.append(f"All tests were conditioned on {listing(finding.given)}.")
    if analysis.windows:
        first = analysis.windows[0]
        sentences.append(
            f"Change over time was followed by the {first.measure.label} in sliding windows of "
            f"{count(first.window, 'sample')}."
        )
    cited = [*REFERENCES, *_CLASSIC_REFERENCES * classics]
    # One entry for each author and year, whoever cites it.
    distinct = {(text.split()[0].strip(","), _year(text)): text for text in cited[::-1]}
    return " ".join(sentences + [_CLASSICS] * classics), sorted(distinct.values())


def _year(citation: str) -> str:
    return "".join(re.findall(r"\b(?:19|20)\d\d\b", citation)[:1])
