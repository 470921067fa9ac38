"""From verdicts to public files: guard, listings, atomic swap."""
