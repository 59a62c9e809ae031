"""The reference models. The names here are public; the modules behind them are not."""

from vcspec_reference.calls import Reply
from vcspec_reference.clock import VirtualClock, WallClock
from vcspec_reference.collector.collector import Collector, CollectorConfig
from vcspec_reference.collector.job_api import JobApi
from vcspec_reference.collector.jobs import Job
from vcspec_reference.profiles import PROFILES, Trait
from vcspec_reference.queue.config import QueueConfig
from vcspec_reference.queue.events import Event
from vcspec_reference.queue.metrics import SchedulingQueue
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.queue.scheduling_queue import Places
