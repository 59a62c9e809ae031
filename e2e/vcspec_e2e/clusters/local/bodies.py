"""What cases ask about the body of a bind or a delete, which Go's clients send as protobuf."""

import json
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from vcspec_e2e.kube.resources import Object

_MAGIC = b"k8s\0"


def read_body(verb: str, body: bytes) -> Object:
    """Empty if it cannot be read: the API server will refuse it."""
    try:
        if not body.startswith(_MAGIC):
            return dict(json.loads(body))
        message = _field(body.removeprefix(_MAGIC), 2)  # within Kubernetes' envelope
        if verb == "bind":
            return {"metadata": {"uid": _field(message, 1, 5).decode() or None}}
        uid, version = (_field(message, 2, number).decode() or None for number in (1, 2))
        return {
            "preconditions": {"uid": uid, "resourceVersion": version},
            "propagationPolicy": _field(message, 4).decode() or None,
        }
    except (DecodeError, TypeError, ValueError):
        return {}


def _field(message: bytes, *numbers: int) -> bytes:
    for number in numbers:
        fields: Any = UnknownFieldSet(Empty.FromString(message))
        message = next((field.data for field in fields if field.field_number == number), b"")
    return message
