"""One trajectory of a system."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whodrives.arrays import Floats
from whodrives.results import Result, result

if TYPE_CHECKING:
    import pandas as pd


@result
class Simulation(Result):
    """The observed series of a driver and its response, and the states behind them."""

    system: str
    coupling: float
    driver: Floats
    response: Floats
    states: Floats
    """(samples, variables), the driver's variables first. Observation noise is not in them."""
    variables: tuple[str, ...]
    n_driver: int
    """How many of the variables are the driver's."""
    times: Floats
    """In the system's own unit, from 0."""

    @property
    def driver_states(self) -> Floats:
        """The driver's columns of `states`."""
        return self.states[:, : self.n_driver]

    @property
    def response_states(self) -> Floats:
        """The response's columns of `states`."""
        return self.states[:, self.n_driver :]

    def to_frame(self, *, states: bool = False) -> pd.DataFrame:
        """The two observed series by time, or with `states` every variable."""
        import pandas as pd

        index = pd.Index(self.times, name="time")
        if states:
            return pd.DataFrame(self.states, index=index, columns=list(self.variables))
        return pd.DataFrame({"driver": self.driver, "response": self.response}, index=index)
