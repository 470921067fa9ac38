"""What the user sets: options, sitecomb.toml and keys, and the checks on them."""
