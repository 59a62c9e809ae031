"""The reference models. The names here are public; the modules behind them are not."""

from vcspec_reference.calls import Reply
from vcspec_reference.clock import VirtualClock, WallClock
from vcspec_reference.collector import Collector, CollectorConfig
from vcspec_reference.events import Event
from vcspec_reference.job_api import JobApi
from vcspec_reference.jobs import Job
from vcspec_reference.pods import Pod, QueuedPod
from vcspec_reference.profiles import PROFILES, Trait
from vcspec_reference.queue import Places, SchedulingQueue
from vcspec_reference.queue_config import QueueConfig

__all__ = [
    "PROFILES",
    "Collector",
    "CollectorConfig",
    "Event",
    "Job",
    "JobApi",
    "Places",
    "Pod",
    "QueueConfig",
    "QueuedPod",
    "Reply",
    "SchedulingQueue",
    "Trait",
    "VirtualClock",
    "WallClock",
]
