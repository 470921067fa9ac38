"""What happens to each observation, in order: normalise, dedupe, date, save."""
