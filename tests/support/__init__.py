"""Servers on loopback and a runner for the command. `tests/conftest.py` makes fixtures of them."""
