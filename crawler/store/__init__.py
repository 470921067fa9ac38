"""The only memory: frontier, pages, listings and runs, on SQLite or PostgreSQL."""
