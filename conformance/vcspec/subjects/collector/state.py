"""What there is to see of a collector after each step."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict


class DeleteOptions(TypedDict):
    uid: str | None
    propagation: str | None
    resource_version: NotRequired[str]
    """The precondition of a delete that has none on the UID."""


class CollectorState(TypedDict):
    objects: dict[str, Literal["kept", "terminating"]]
    """The Jobs and dependants that exist."""
    reads: NotRequired[dict[str, int]]
    """The collector's GETs, by Job name. A LIST after start-up counts for every Job."""
    deletes: NotRequired[dict[str, int]]
    last_delete: NotRequired[dict[str, DeleteOptions]]
    skew_warnings: NotRequired[list[str]]
