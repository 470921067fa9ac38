"""Pure functions of a URL: resolving, cleaning, scope and rules."""
