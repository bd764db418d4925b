import dataclasses
import doctest
import inspect
import re
from importlib.resources import files
from pathlib import Path

import pytest

import whodrives as wd
from whodrives.report import methods
from whodrives.report.bibliography import references

DOCS = Path(__file__).resolve().parents[2] / "docs"
BIBLIOGRAPHY = files("whodrives.report").joinpath("bibliography.md").read_text("utf-8")
PUBLIC = {name: getattr(wd, name) for name in wd.__all__}
FUNCTIONS = {name: one.__doc__ for name, one in PUBLIC.items() if inspect.isfunction(one)}
SYSTEMS = (
    wd.systems.get,
    wd.systems.names,
    wd.systems.System.simulate,
    wd.systems.System.conditional_lyapunov,
)
MEASURES = {
    name: one.__doc__
    for name, one in PUBLIC.items()
    if inspect.isclass(one) and issubclass(one, wd.Measure)
}
EXAMPLES = FUNCTIONS | MEASURES | {one.__qualname__: one.__doc__ for one in SYSTEMS}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_prints_what_it_shows(name):
    example = doctest.DocTestParser().get_doctest(EXAMPLES[name], {}, name, None, None)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_its_assumptions_its_returns_and_a_reference(name):
    text = " ".join(FUNCTIONS[name].split())
    assert re.search("assum|taken to be|take the series to|null hypothesis|must run one way", text)
    assert "Returns:" in text
    # Reading a file is no method, and has no paper.
    assert "(bibliography.md)" in text or name == "read"


def test_whatever_a_function_returns_or_a_result_shows_is_of_a_public_type():
    annotations = [PUBLIC[name].__annotations__["return"] for name in FUNCTIONS]
    for kind in filter(dataclasses.is_dataclass, PUBLIC.values()):
        annotations += [field.type for field in dataclasses.fields(kind) if field.repr]
    named = set(re.findall(r"(?<![.\w])[A-Z][a-z]\w+", " ".join(map(str, annotations))))
    aliases = {"Embeddings", "Floats", "Ints", "Kind", "LinkVerdict", "Verdict"}
    # A course computes its band from its equation, which no user needs to read.
    assert named - aliases - {"Any", "Literal", "Mapping", "None", "Equation"} <= set(PUBLIC)


def test_the_bibliography_holds_what_is_cited_and_no_more():
    """A work is known by its first author and its year."""
    linked = "".join([*EXAMPLES.values(), *(p.read_text("utf-8") for p in DOCS.glob("*.md"))])
    link = r"\[([^\],(]+?)(?:,| and | et al| \(| (?=\d))[^\]]*?(\d{4}|undated)\)?\]\(bibliography"
    cited = re.findall(link, " ".join(linked.split()))
    sentences = " ".join(text for text in vars(methods).values() if isinstance(text, str))
    cited += re.findall(r"(\w+)(?: et al\.| and \w+)?,? (\d{4}|undated)\)", sentences)
    listed = re.findall(r"^- ([\w -]+),[^(]*\((\w+)\)\.", BIBLIOGRAPHY, re.MULTILINE)
    assert sorted(set(cited)) == sorted(listed)


def test_the_manual_includes_the_bibliography_that_the_report_reads():
    page = DOCS / "bibliography.md"
    assert not page.is_symlink()
    included = DOCS.parent / re.search('--8<-- "(.*)"', page.read_text("utf-8"))[1]
    assert references("Granger 1969")[0] in " ".join(included.read_text("utf-8").split())
