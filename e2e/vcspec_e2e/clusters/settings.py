"""The `--set NAME=VALUE` options of the live targets."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, DirectoryPath, Field, FilePath, ValidationError

from vcspec.target_api import Duration, InputError, cause_of, suggestion

Command = Annotated[list[str], BeforeValidator(shlex.split), Field(min_length=1)]
_SHORTEST, _LONGEST = 1000, 3_600_000
Tolerance = Annotated[Duration, Field(ge=_SHORTEST, le=_LONGEST)]
Skew = Annotated[Duration, Field(le=60_000)]
_RANGES = {"tolerance": "should be between 1s and 1h", "skew": "should be at most 1m"}
_RANGES["volcano"] = "should be a release, 1.10.0 or later"  # which brought --controllers
_REPEATED = {"manifests", "load-image"}


class _Settings(BaseModel):
    model_config = {"frozen": True, "alias_generator": lambda name: name.replace("_", "-")}


class PlaneSettings(_Settings):
    binaries: DirectoryPath | None = None
    manifests: list[Path] = []
    tolerance: Tolerance = 5000
    skew: Skew = 0
    logs: Path | None = None
    races: Literal["settled", "open"] = "settled"


class LocalSettings(PlaneSettings):
    controller: Command = ["kube-controller-manager"]
    scheduler: Command = ["kube-scheduler"]
    jobs: Literal["batch", "volcano"] | None = None


class LocalVolcanoSettings(PlaneSettings):
    controller: Command | None = None
    webhook: Command | None = None
    scheduler: Command | None = None
    crds: Path | None = None
    policy: FilePath | None = None


class ClusterSettings(_Settings):
    kubeconfig: FilePath | None = None
    jobs: Literal["batch", "volcano"] | None = None
    scheduler_name: str | None = None
    made_up_nodes: bool = False
    tolerance: Tolerance = 15_000
    skew: Skew = 250


class KindSettings(_Settings):
    volcano: Annotated[str, Field(pattern=r"^v?(1\.\d\d+|[2-9]\.\d+)\.\d+[-.\w]*$")] = "1.15.1"
    chart: Path | None = None
    values: FilePath | None = None
    node_image: str | None = None
    load_image: list[str] = []
    keep: bool = False
    tolerance: Tolerance = 15_000
    logs: Path = Path("build/kind-logs")


Settings = TypeVar("Settings", bound=_Settings)


def parse(
    model: type[Settings], given: Mapping[str, Sequence[str]], late: int | None = None
) -> Settings:
    known = [field.alias or name for name, field in model.model_fields.items()]
    raw: dict[str, Any] = {}
    for name, values in given.items():
        if name not in known:
            hint = suggestion(name, known) or f"; it has {', '.join(known)}"
            raise InputError(f"--set {name}: this target has no such setting{hint}")
        if len(values) > 1 and name not in _REPEATED:
            raise InputError(f"--set {name}: given more than once")
        if not all(values):
            raise InputError(f"--set {name}: needs a value")
        raw[name] = values if name in _REPEATED else values[0]
    if late is not None and not _SHORTEST <= late <= _LONGEST:
        raise InputError(f"--late: on a live target it {_RANGES['tolerance']}")
    try:
        return model.model_validate(raw).model_copy(update={"tolerance": late} if late else {})
    except ValidationError as invalid:
        error = invalid.errors()[0]
    name = str(error["loc"][0])
    cause = cause_of(error)
    if error["type"] != "value_error":
        cause = _RANGES.get(name, cause)
    raise InputError(f"--set {name}={given[name][-1]}: {cause}")
