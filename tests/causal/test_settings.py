"""No threshold can be halved or doubled unnoticed. `python -m benchmarks.probes` renews them."""

import json

import pytest

from benchmarks.probes import FACTORS, FILE, THRESHOLDS, agree, changed, summary

PROBES = json.loads(FILE.read_text())


@pytest.mark.parametrize("probe", PROBES["summaries"])
def test_the_engine_makes_of_each_probe_what_it_did(probe):
    assert agree(summary(probe), PROBES["summaries"][probe])


@pytest.mark.parametrize("factor", FACTORS)
@pytest.mark.parametrize("name", THRESHOLDS)
def test_some_probe_notices_a_change_of_each_threshold(name, factor):
    probe = PROBES["noticed by"][f"{name} x {factor}"]
    assert not agree(changed(probe, name, factor), PROBES["summaries"][probe])
