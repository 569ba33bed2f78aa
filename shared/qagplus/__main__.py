import sys

from qagplus.cli import main

sys.exit(main())
