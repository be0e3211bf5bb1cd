"""`python -m tests.eval`: made-up lives, against the model that the environment names."""

import os
import sys

from tests.eval.command import main

sys.exit(main(sys.argv[1:], os.environ))
