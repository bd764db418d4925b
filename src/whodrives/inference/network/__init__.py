"""Whole networks. `pipeline` names the steps in order; each other file is one of them."""

from whodrives.inference.network.explain import METHODS, REFERENCES
from whodrives.inference.network.pipeline import network
from whodrives.inference.network.result import Link, Network

__all__ = ["METHODS", "REFERENCES", "Link", "Network", "network"]
