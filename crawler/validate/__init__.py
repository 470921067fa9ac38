"""Checking anyone's sitemap against an engine's rules."""
