"""Any in-process target as a driver."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from vcspec.base import Given
from vcspec.base.verbs import Advance
from vcspec.cases.case import Scenario
from vcspec.errors import Died, InputError, VcspecError
from vcspec.subjects import SUBJECTS
from vcspec.targets import protocol
from vcspec.targets.base import Target

_BAD_REQUEST = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def serve(target: Target, requests: Iterable[str], replies: TextIO) -> None:
    """Answers until `requests` ends. A bad request gets an error reply, and ends the driver."""
    try:
        for reply in _answers(target, (json.loads(line) for line in requests if line.strip())):
            print(json.dumps(reply, default=dict), file=replies, flush=True)
    except Died:
        raise  # with no reply, as from any driver that crashes
    except (VcspecError, *_BAD_REQUEST) as error:
        print(json.dumps({"error": str(error)}), file=replies, flush=True)
        if isinstance(error, VcspecError):
            raise
        raise InputError(f"bad request: {type(error).__name__}: {error}") from None


def _answers(target: Target, requests: Iterator[Any]) -> Iterator[Any]:
    info = target.info
    yield protocol.Hello(
        protocol=protocol.PROTOCOL,
        name=info.name,
        version=info.version,
        offers={subject: sorted(offers) for subject, offers in info.offers.items()},
        feature_gates=dict(info.feature_gates),
        profile=info.profile,
    ).model_dump(exclude={"commit"})
    for begin in requests:
        if begin["verb"] != "begin" or begin["subject"] not in info.offers:
            raise ValueError(f"a case opens with 'begin' and one of {', '.join(info.offers)}")
        given = Given.model_validate(begin.get("given", {}))
        with target.session(Scenario(begin["subject"], given, ())) as send:
            yield send(Advance(by=0))
            for request in requests:
                if request == protocol.END:
                    break
                step = protocol.read_step(request)
                if step.verb not in SUBJECTS[begin["subject"]].verbs:
                    raise ValueError(f"'{step.verb}' has no place in a {begin['subject']} case")
                yield send(step)
            else:
                return
        yield {}
