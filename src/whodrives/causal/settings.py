"""The thresholds of the engine, each with its reason.

The prior weights of terms stand with the terms, the sizes of each piece of evidence in `evidence/`,
and the thresholds of seasons and glitches in `series/`. The tests notice when any of them is halved
or doubled (`python -m benchmarks.probes`). Private constants only bound a cost, lay out a grid or
guard against rounding. After a change, refit the model with `make model`.
"""

# Preparation

FEWEST_POINTS = 20
"""Below this, a series' own past and one driver leave too few degrees of freedom to test with."""
FEWEST_BLOCKS = 500
"""Smooth series are averaged only down to this many blocks: fewer cost more than noise does."""
FEWEST_BLOCKS_IN_A_REPLICATE = 30
"""And to this many in a replicate, which leaves room for its own lags and a few delays."""
BLOCKS_PER_DECAY = 2
"""Blocks left within the time in which a smooth series forgets half. Fewer erase short leads."""
SMOOTH_GROWTH = 2.6
"""When the lag doubles, the drift of noise grows twofold and that of a curve fourfold."""
ROUGH = 3
"""Standard errors by which drift must grow from one lag to two to show fast dynamics, not noise."""
REACH_SHARE = 0.25
"""Delays are sought up to this share of a replicate, so that three quarters of its rows tell."""
REACH_PER_ROOT = 10
"""And up to this times the root of the length, which keeps the scan of a long record cheap."""
LONGEST_MEMORY = 24
"""The most own lags. A day of hours fits, and slower structure is the calendar's."""
POINTS_PER_LAG = 12
"""A short record gets one own lag for this many points."""
LAG_COST = 4
"""The deviance that an own lag must remove: between Akaike's 2 and Schwarz's log n."""
OWN_ROWS_KEPT = 0.96
"""Rows that lack some own lags are dropped down to this share. The start of a run tells most."""
SHORT_STRETCHES = 0.6
"""An own lag is offered only if this share of the rows have it."""
ROWS_KEPT = 0.75
"""Gaps in an input may cost a model rows until this share is left; then they count as its mean."""
SPOILT = 3
"""They cost more than a few rows only if the errors there have this many times the variance."""
UNEVEN_SCALES = 5
"""Replicates whose spreads differ by more than this factor are standardized one by one."""
GROWING_ERRORS = 0.3
"""A series whose errors correlate this much with its level in size is put on a log scale."""
EVENT_CHANCE = 0.02
"""Wild values are data if another series is so extreme before them that chance is below this."""
EVENT_DELAY = 5
"""Within this many steps. A longer search would find some extreme before every glitch."""
FARTHEST = 5
"""Powers of a value beyond this many standard deviations would be that value's alone."""
TAIL = 0.12
"""The share of a driver's values on either side beyond which a threshold effect is tried."""
CYCLE_COST = 3
"""Times log n, the deviance that a cycle must remove: the search for its period takes 2."""
FLIP = 3
"""A map that flips from step to step has lines up to this period, which can top its season's."""
SHARP_EDGES = 0.2
"""At this p-value a cycle gets a mean for each phase. Edges left in two series look like a link."""
WHOLE_DRIFT = 0.3
"""A period is a multiple of a known one if, over the record, they part by less of a cycle."""
WANDERING = 0.1
"""A series wanders if its changes have under this share of its variance: a memory of 0.95."""
POINTS_PER_CYCLE = 60
"""A short record gets one further cycle for so many points, as each takes about seven numbers."""
FEW_CYCLES = 12
"""With fewer, the harmonics of a sharp cycle fill the spectrum and no line stands out."""
SHARP_HARMONICS = 20
"""Such a cycle gets up to so many, enough for a pulse that lasts a twentieth of it."""
CYCLE_MEMORY = 4
"""The order of the autoregression that a cycle must beat: two rhythms' worth."""
REPEATS = 0.4
"""A sharp cycle is tried where a series correlates this much with itself one period on."""
HIGHEST_DEGREE = 14
"""Of a trend: enough for the two or three waves that are too few to be called a season."""
TIMES_PER_DEGREE = 4
"""In a short replicate, a trend of higher degree would be a mean for each time."""
DEGREE_BENEATH_CYCLES = 6
"""Cycles are sought beside this trend. A higher one would swallow a cycle that occurs 3 times."""
PLAIN_DEGREE = 2
"""So plain a trend is shared by many series, and never gives way to a driver."""
DEGREE_COST = 7
"""The deviance that a degree of trend must remove. Each takes about 4 from a random walk."""
OSCILLATOR_ERROR = 0.2
"""A cycle may be a series' own if its forecasts miss by less than this share of its swing."""
OSCILLATOR_PERIOD = 36
"""And if it is shorter than this many steps: a series' own lags cannot follow a longer one."""
SEASON_GAIN = 0.1
"""It is its own unless a calendar removes at least this share of the forecast error."""
NO_NEWS = 1e-3
"""Errors below this share of a series' spread count as that much: they are rounding or misfit."""
CURVED_GAIN = 0.1
"""The kernel is fitted where curves in a series' own past remove this share of its error."""
CURVED_LAGS = 3
"""Curves are sought in so many of its last values, which hold the state of the classic maps."""
CLEAR = 1e-3
"""The p-value at which a feature of one series, such as levels that differ, is allowed for."""

# The search

ENTRY = 1.0
"""Log odds against chance, net of the search, at which a term enters a model."""
LEAST_GAIN = 0.003
"""A term that brings no new driver must remove this share of the error, however sure it is."""
PROMISING = -1.5
"""Log odds at which the scan's find is worth a regression. The scan understates them."""
SCAN_ALONE = 2.0
"""The scan is no test, so by itself it can give a driver no more surprisal: p = 0.14."""
SCAN_TAIL = 1.0
"""Near the usual levels, the surprisal of a z-score is about this much more than z^2 / 2."""
PRODUCT_FACTORS = 64
"""Products are sought among about so many lagged series. The cost grows with the square."""
PRODUCTS_TRIED = 4
"""And the best so many are proposed in a round, as few responses have more."""
ABSORBING = 0.2
"""A series whose own past leaves less of its variance may hide its drivers in that past."""
FEWEST_TRIED = 2
"""So many drivers are tried in all shapes in a round, whatever the scan says."""
TRIED_NEAR = 10
"""And so many more by lines in their first lags: collinear drivers hide from the scan."""
MOST_TRIED = 12
"""And no more than so many new ones, since a round's cost grows with the square."""
POINTS_PER_COLUMN = 5
"""A model stops growing at one column for this many rows."""
CLIPPED = 3.0
"""Errors count for at most this many of their root mean square (Huber 1964)."""
INSPECTED = 3
"""Doubts are weighed for so many of a driver's best terms, and their median serves for all."""
GRAVE_DOUBT = 1.5
"""A variance inflated by less than this is ordinary, and about the same for all like terms."""
FEWEST_CLUSTERS = 12
"""Fewer replicates give too rough an estimate of a variance. The spectra then serve."""
PLACEBOS = 4
"""An effect is also tried from so many earlier cycles. Over many more, a season's edges move."""
PLACEBO_SCORE = 1.0
"""What they explain is taken off the effect, if it tops this many of its standard errors."""
EVENT_ROWS = 6
"""So many rows in a row are one event: a flood or a crash lasts a few steps."""
DECISIVE = 40
"""A surprisal this large settles any test, so beyond it the terms are left in their order."""
CURVE_COST = 2.0
"""The log odds against a link within the step being curved."""
MATERIAL = 0.15
"""A term counts toward the reported delay if it has this share of the gain of the driver's best."""
SHARED_SPECTRUM = 10.0
"""The variance of a slope grows by this times the squared overlap of the two spectra. Two random
walks overlap by about a third, and their slope has over twice its textbook variance."""
SEARCH_FACTOR = 1.2
"""Near 0.05, the harmonic mean of our p-values is too small by this factor (Wilson 2019)."""

# Networks

TESTS = {"lagged": 0.64, "both ways": 0.06, "same step": 0.2, "curve": 0.04, "spread": 0.06}
"""The prior weights of the kinds of test, which add up to 1. Most links show in the past."""
PRIOR_PAIRS = 1.5
"""The prior weights of the kinds of test count for as much as this many of a table's links."""
VOTING_ODDS = 3
"""A pair has half a say in those weights at this times the odds that chance gives some pair."""
UNSCREENED = 128
"""Up to this many series, each is a candidate driver of every other."""
ALWAYS_SCREENED = 16
"""Beyond that a response keeps so many, as a weak driver may show only beside the strong ones."""
FEWEST_FOR_FACTORS = 8
"""Among fewer series, a hidden factor cannot be told from a few direct links."""
SERIES_PER_FACTOR = 3
"""A factor that is estimated from fewer series is those series, and would hide their links."""
FACTOR_STRENGTH = 1.5
"""A factor's eigenvalue must top the largest that noise gives by this factor."""
FACTOR_BREADTH = 0.25
"""And it must be spread over this share of the series."""
FACTOR_CORRELATION = 0.15
"""Factors are sought if the typical pair's errors correlate this much. Direct links join few."""
LEAST_UNIQUENESS = 0.02
"""The share of its error that is a series' own. Were it a factor itself, its links would hide."""
FACTOR_LEAK = 0.7
"""Times factors over series, this is the partial correlation below which no link is claimed."""
LOCKED = 0.9
"""Series whose news correlate this much are one signal, and do not explain each other away."""
COPY = 0.01
"""Copies differ by less than this share of their spread, as after rounding in other units."""
COPY_CHANGES = 0.05
"""And their changes by less than this. Any two steep trends are nearly in line."""
COPY_OVERLAP = 0.9
"""A copy covers this share of the other's record, or it could not stand for it."""

# The verdict

EVIDENT = 5
"""As evidence, a way's delay and its part in a two-way link count in full from this surprisal."""
USUALLY_TWO_WAY = 0.25
"""The share of two-way links that stands in for a pair's own, so a lone pair has a neutral one."""
SURE = 0.45
"""A link or a synchrony that is less likely than this is not asserted: the verdict is `unclear`."""
LEAST_CONFIDENCE = 0.3
"""Nor is a lone arrow that is less likely than this, however likely it is with its reverse."""
SURE_OF_ECHO = 0.75
"""If its reverse passes its own test too, an arrow's link must be three times as likely as not."""
SURE_OF_FEEDBACK = 0.5
"""A second arrow makes a right verdict wrong, so feedback must be more likely than not."""
AGAINST_ONE_WAY = 2.0
"""And this many times as likely as a lone arrow, if one way fails its own test."""
AGAINST_REVERSE = 2.0
"""An arrow must be this many times as likely as its reverse: a backward one is worse than none."""
