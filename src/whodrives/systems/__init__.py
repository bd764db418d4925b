"""Coupled chaotic systems whose direction of coupling is known, and a way to define more."""

from whodrives.systems.catalogue import get, names
from whodrives.systems.simulation import Simulation
from whodrives.systems.system import System

__all__ = ["Simulation", "System", "get", "names"]
