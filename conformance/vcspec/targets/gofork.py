"""Calls go/fork, the program that works inside someone's own Go module."""

import json
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vcspec.errors import InputError, TargetError
from vcspec.lifeline import Group, ending
from vcspec.resources import GO
from vcspec.targets import gobuild


def ask(*words: str | Path) -> Any:
    command = [gobuild.fork_tool(), f"-source={GO}", f"-version={version('vcspec')}", *words]
    with Group(list(map(str, command)), stdout=subprocess.PIPE) as tool:
        answer = tool.communicate()[0].decode(errors="replace")
    if tool.returncode:
        error = InputError if tool.returncode == InputError.exit_code else TargetError
        raise error(answer or f"{command[0]} {ending(tool.returncode)}")
    return json.loads(answer)
