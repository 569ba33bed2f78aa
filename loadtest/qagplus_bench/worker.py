"""Runs one job of the comparison in a process of its own, since the engines do not fit in memory together."""

import json
import sys
from pathlib import Path
from pkgutil import resolve_name

from qagplus_bench.engines import Models

if __name__ == "__main__":
    function, converted = sys.argv[1:]
    print(json.dumps(resolve_name(function)(models=Models.shipped(Path(converted)), **json.load(sys.stdin))))
