"""tox has no name for the folder where it was typed, and $PWD is right only in a shell."""

import os

os.environ["TYPED_IN"] = os.getcwd()
