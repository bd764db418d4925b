"""The verdict as a paper's methods section would state it."""

METHODS = (
    "Isolated outliers were treated as gaps, heavy tails were compressed, and a polynomial trend "
    "and any strict cycles were fitted to each series. Each series was forecast one step ahead "
    "from its own past by Gaussian-process regression (Rasmussen and Williams 2006). The held-out "
    "errors were tested against the other series by generalized covariance tests at every lag "
    "(Shah and Peters 2020), calibrated on distant time shifts, by a robust Granger test (Granger "
    "1969), and by the gain in forecast accuracy; the p-values were combined by their harmonic "
    "mean (Wilson 2019). A direction was assigned only if independence was rejected, from these "
    "tests, the rank interdependence L (Chicharro and Andrzejak 2009) and, for links within one "
    "step, the series' persistence. Series that could each be read off the other were reported as "
    "synchronized."
)

REFERENCES = (
    "Chicharro, D. and Andrzejak, R. G. (2009). Reliable detection of directional couplings using "
    "rank statistics. Physical Review E 80, 026217.",
    "Granger, C. W. J. (1969). Investigating causal relations by econometric models and "
    "cross-spectral methods. Econometrica 37, 424-438.",
    "Rasmussen, C. E. and Williams, C. K. I. (2006). Gaussian Processes for Machine Learning. "
    "MIT Press.",
    "Shah, R. D. and Peters, J. (2020). The hardness of conditional independence testing and the "
    "generalised covariance measure. Annals of Statistics 48, 1514-1538.",
    "Wilson, D. J. (2019). The harmonic mean p-value for combining dependent tests. Proceedings "
    "of the National Academy of Sciences 116, 1195-1200.",
)
