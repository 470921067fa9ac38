"""What the store says about a site and about one address. Nothing here makes a request."""
