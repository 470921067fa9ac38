"""Pure functions of a response: links, directives, dates and content."""
