"""The main job."""

import click


@click.command()
def analyze() -> None:
    """Say who drives whom among the series in a file."""


@click.command()
def demo() -> None:
    """Analyse generated data, and write its report."""
