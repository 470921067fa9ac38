"""The processes of a run: heartbeats, failure detection, and the local and Scrapyd pools."""
