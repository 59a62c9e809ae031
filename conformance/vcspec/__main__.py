import os
import sys

# `python -m` puts the current folder first, where a queue.py would hide the standard library's.
if not sys.flags.safe_path and sys.path[0] == os.getcwd():
    del sys.path[0]

from vcspec.cli import main

main(prog_name="vcspec")
