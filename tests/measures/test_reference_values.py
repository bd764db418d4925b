import json
from pathlib import Path

import numpy as np
import pytest

import whodrives as wd
from whodrives.measures.continuity import continuity_term

GOLDEN = Path(__file__).parents[1] / "golden"
EXPECTED = json.loads((GOLDEN / "expected.json").read_text())


def columns(name):
    return np.loadtxt(GOLDEN / name, delimiter=",", skiprows=1).T


def exactly(value):
    return pytest.approx(value, abs=1e-10, rel=0)


@pytest.mark.parametrize("way", ["driver->response", "response->driver"])
@pytest.mark.parametrize("case", EXPECTED["cases"].values(), ids=EXPECTED["cases"])
def test_measures_match_the_papers_definitions(case, way):
    pair = columns(case["file"])[:: 1 if way == "driver->response" else -1]
    embedding, k = wd.Embedding.uniform(case["dim"], case["tau"]), case["k"]
    measures = {
        **{kind: wd.Interdependence(kind, k) for kind in "SHNML"},
        "M_unclipped": wd.Interdependence("M", k, clip=False),
        "M_unsquared": wd.Interdependence("M", k, clip=False, squared=False),
        "rho": wd.CrossMap(),
        "nrmse": wd.CrossMap("error"),
        "rho_sliding": wd.CrossMap(library="sliding"),
        "nrmse_sliding": wd.CrossMap("error", library="sliding"),
    }
    for block in [*case["equations"], {"theiler": 0, **case["appendix"]}]:
        settings = {"embedding": embedding, "theiler": block["theiler"]}
        for key, expected in block[way].items():
            if key.startswith("theta"):
                share_of = "eligible" if key == "theta" else "all"
                radii = list(map(float, expected))
                curve = wd.continuity_curve(*pair, radii=radii, share_of=share_of, **settings)
                assert curve.values == exactly(list(expected.values()))
                one = wd.Continuity(radii[-1], share_of=share_of)
                assert wd.coupling(*pair, measure=one, **settings).value == exactly(
                    curve.values[-1]
                )
            else:
                found = wd.coupling(*pair, measure=measures[key], **settings).value
                assert found == exactly(expected), key


def test_continuity_terms():
    for point in EXPECTED["theta_point"]:
        term = continuity_term(np.array([point["p"]]), np.array([point["n_delta"]]))
        assert term[0] == exactly(point["theta"])
    assert continuity_term(np.array([0.5, 1.0]), np.array([10**6, 10**6])).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("step", "theiler", "skill"), [(1, 0, 0.933841342), (-1, 0, 0.268810873), (1, 5, 0.929681857)]
)
def test_cross_map_follows_the_fields_conventions(step, theiler, skill):
    pair = columns("logistic.csv")[-2:][::step]
    found = wd.coupling(*pair, embedding=wd.Embedding.uniform(2), theiler=theiler).value
    assert found == pytest.approx(skill, abs=1e-9)
