"""What the pages of a site show together."""
