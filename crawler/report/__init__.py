"""The report of a site, as one HTML page or as CSV. It reads the store and nothing else."""
