"""From a target's name to the target."""

import shlex
from collections.abc import Sequence
from contextlib import closing
from importlib.metadata import entry_points

from vcspec.errors import InputError, suggestion
from vcspec.targets import gobuild
from vcspec.targets.base import Target, TargetSpec
from vcspec.targets.driver import DriverTarget
from vcspec.targets.profiles import built_in, profile_file, profile_named
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import Profile

LIVE = {
    "local": "real etcd and Kubernetes control plane processes, without containers",
    "local-volcano": "the same, with Volcano's controller manager, webhook and agent scheduler",
    "cluster:CONTEXT": "a cluster that you already have, by its kubeconfig context",
    "kind": "a new kind cluster with Volcano",
}


def known_targets() -> dict[str, str]:
    return {
        "reference": "the Python model (the default)",
        "python:MODULE:NAME": "your own Python queue or collector class",
        "exec:COMMAND": "any program that speaks the driver protocol",
        **dict.fromkeys(gobuild.go_targets(), "the real Go code, in virtual time"),
        **LIVE,
    }


def is_live(name: str) -> bool:
    return name in LIVE or name.partition(":")[0] == "cluster"


def profile_of(spec: TargetSpec, target: Target) -> Profile:
    return profile_named(spec.profile) if spec.profile else built_in(target.info.profile)


def open_target(spec: TargetSpec) -> closing[Target]:
    return closing(_create(spec))


def _create(spec: TargetSpec) -> Target:
    kind, _, argument = spec.name.partition(":")
    # A target can claim only a built-in profile. With a file, the model plays its defects too.
    file = profile_file(spec.profile)
    played = Profile(file.like, file.traits) if file else built_in(spec.profile).without_defects()
    if is_live(spec.name):
        # e2e builds on this package, so it is found by entry point and never imported by name.
        live: Target = entry_points(group="vcspec.targets")[kind].load()(spec)
        return live
    if spec.settings:
        raise InputError(f"--set is for live targets, not for {spec.name}")
    if spec.name == "reference":
        return ReferenceTarget(played)
    if kind == "python":
        from vcspec.targets.python import PythonTarget  # freezegun is slow to import

        return PythonTarget(argument, played.without_defects(), spec.timeout)
    if command := driver_command(spec.name):
        return DriverTarget(command, spec.timeout)
    hint = suggestion(spec.name, known_targets()) or "; 'vcspec list targets' shows them"
    raise InputError(f"no target '{spec.name}'{hint}")


def driver_command(name: str, build_flags: Sequence[str] = ()) -> list[str] | None:
    """None for a target that is no driver."""
    kind, _, command = name.partition(":")
    if kind != "exec":
        return [str(gobuild.driver(name, build_flags))] if name in gobuild.go_targets() else None
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"exec:{command}: {error}") from None
    if not words:
        raise InputError("exec: needs a command, as in exec:./my-driver")
    return words
