"""Unattended runs: one job for a site, what is remembered of it, notices, and the timetable."""
