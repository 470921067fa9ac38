"""One typed model behind the options and sitecomb.toml."""
