"""For tox: provision.py {local,local-volcano,tests,kind} ARGS

Installs the programs that are not on PATH, into the user's cache, and then runs the command.
"""

import os
import shutil
import subprocess
import sys
from typing import NoReturn

from filelock import FileLock
from platformdirs import user_cache_path

from vcspec.target_api import TargetError
from vcspec_e2e.clusters.programs import CONTROL_PLANE, KIND, Programs

_JOBS = {
    "local": ([CONTROL_PLANE], ["vcspec", "run", "--target", "local"]),
    "local-volcano": ([CONTROL_PLANE], ["vcspec", "run", "--target", "local-volcano"]),
    "tests": ([CONTROL_PLANE, KIND], ["pytest", "-m", "live"]),
    "kind": ([KIND], ["vcspec", "run", "--target", "kind"]),
}


def provide(programs: Programs) -> str:
    """A PATH that has them all."""
    path = os.environ.get("PATH", os.defpath)
    if all(shutil.which(name) for name in programs.names):
        return path
    prefix = user_cache_path("vcspec") / "-".join(programs.packages).replace("=", "-")
    with FileLock(f"{prefix}.lock"):
        if not (prefix / "installed").exists():
            installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
            if installer is None:
                raise TargetError(
                    f"{', '.join(programs.names)} are needed, and there is no micromamba, mamba or "
                    f"conda to get them; {programs.advice()}"
                )
            print(f"installing {' '.join(programs.packages)} in {prefix}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            if subprocess.run([installer, *programs.install_arguments(str(prefix))]).returncode:
                raise TargetError(f"{installer} could not install {' '.join(programs.packages)}")
            (prefix / "installed").touch()
    return f"{prefix / 'bin'}{os.pathsep}{path}"


def main(arguments: list[str]) -> NoReturn:
    if not arguments or arguments[0] not in _JOBS:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    needed, command = _JOBS[arguments[0]]
    try:
        if not any(word.removeprefix("--set=").startswith("binaries=") for word in arguments):
            for programs in needed:
                os.environ["PATH"] = provide(programs)
    except TargetError as error:
        print(f"vcspec: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    os.execv(sys.executable, [sys.executable, "-m", *command, *arguments[1:]])


if __name__ == "__main__":
    main(sys.argv[1:])
