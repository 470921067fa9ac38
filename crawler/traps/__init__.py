"""Telling endless addresses, such as calendars and filters, from real lists."""
