"""Pages that need JavaScript. Chromium runs them; every request still goes through libcurl."""
