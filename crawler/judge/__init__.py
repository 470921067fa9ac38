"""Verdicts from what is stored. Nothing here makes a request."""
