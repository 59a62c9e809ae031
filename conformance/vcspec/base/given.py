"""The `given` of a case: how its target is set up.

Drivers receive it whole in `begin`, so it is one class. Each subject names the keys that it uses.
"""

from typing import Annotated, Literal

from pydantic import Field

from vcspec.base.values import Count, Duration, Plugin, Registration
from vcspec.validation import Omittable, Strict


class Features(Strict):
    SchedulerPopFromBackoffQ: bool = True
    SchedulerQueueingHints: bool = True
    SchedulerAsyncAPICalls: bool = False


class Layers(Strict):
    """True: the layer must be in force. False: it must not be. Left out: it makes no difference."""

    crd: Omittable[bool] = None
    policy: Omittable[bool] = None
    webhook: Omittable[bool] = None
    default_ttl: Omittable[bool] = None
    formats: Omittable[bool] = None


DEFAULT_TTL: Count = 600  # what the default_ttl layer gives, as in fixtures/policies


class Given(Strict):
    start: Annotated[Duration, Field(lt=1000)] = 0
    """How far into a second of the clock the case starts."""

    features: Features = Features()
    """Queue: feature gates."""

    initial_backoff: Duration = 1000
    """Queue: the backoff after a first failure."""

    max_backoff: Duration = 10_000
    """Queue: the longest backoff."""

    max_parked: Duration = 300_000
    """Queue: how long a pod may be parked before the sweep wakes it."""

    plugins: dict[Plugin, dict[Registration, Literal["queue", "skip", "error", "match"]]] = {
        "Fit": {"Node/Add": "queue"},
        "Quota": {"PersistentVolumeClaim/Add": "queue"},
    }
    """Queue: each plugin's events and its hint's answer to each (`match` is Queue for the pod that
    the event is `about`, else Skip). Each is also a PreEnqueue plugin that admits until `gate`."""

    workers: Omittable[Annotated[int, Field(ge=1, le=100)]] = None
    """Collector and scheduler: the number of workers. Left out, any number will do."""

    batch: Omittable[Annotated[int, Field(ge=1, le=100)]] = None
    """Scheduler: the most binds that it sends together. One that stalls may hold up the others."""

    running: bool = True
    """Collector and scheduler: false leaves it switched off until `start`."""

    admission: Layers = Layers()
    """Admission: which of `crd`, `policy`, `webhook`, `default_ttl` (600 s) and `formats` hold."""
