"""What admission answers."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict


class AdmissionState(TypedDict):
    """Admission cases are dry runs, and leave nothing to see."""


class AdmitResult(TypedDict):
    outcome: Literal["accepted", "refused"]
    ttl: NotRequired[int | None]
    """As it would be stored."""
    warned: NotRequired[bool]
    """Whether the answer warned of an unknown field."""
