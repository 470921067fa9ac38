"""Putting files into a public folder atomically, whatever they hold."""
