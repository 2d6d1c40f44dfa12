"""Check the texts on standard input, one JSON string a line, and print each verdict.

It uses only what every release offers, so any release's Python can run it.
"""

import json
import sys

from claimlight import Checker

if __name__ == "__main__":
    checker = Checker()
    for line in sys.stdin:
        print(checker.check(json.loads(line)).verdict, flush=True)
