from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def data():
    """The folder of published records, which is kept outside the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the published records in ../shared/data are absent")
    return SHARED / "data"
