"""Reading where pages stand in the link graph."""

HUB_FANOUT = 3
"""A page through which this many others are first reached is a list."""
