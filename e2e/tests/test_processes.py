"""The processes of a local control plane."""

from contextlib import ExitStack, closing

import pytest

from vcspec.errors import TargetError
from vcspec_e2e.clusters.local.processes import Processes


def test_a_death_just_before_a_stop_still_ends_the_run():
    """A case's clean-up ignores errors, so the next check must find it again."""
    with ExitStack() as stack, closing(Processes(None, stack)) as processes:
        processes.start("collector", ["sh", "-c", "echo last words; exit 2"])
        processes.running["collector"].wait()
        with pytest.raises(TargetError):
            processes.stop("collector")
        with pytest.raises(TargetError, match=r"exited with status 2.*\s+last words"):
            processes.check()
