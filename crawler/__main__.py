"""`python -m crawler` is the `sitecomb` command."""

import sys

from crawler.cli import main

sys.exit(main())
