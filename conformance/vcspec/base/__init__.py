"""What every subject is made of, and all that the rest of vcspec knows of one."""

from vcspec.base.adapter import EPOCH, Adapter, Among, FaultAdapter, Peek, Setup
from vcspec.base.bounds import Bounded, Bounds
from vcspec.base.expect import Arguments, Exactly, Expect, Key
from vcspec.base.given import DEFAULT_TTL, Features, Given, Layers
from vcspec.base.lanes import Lanes, Row, Whereabouts
from vcspec.base.mismatch import Mismatch, compare, show
from vcspec.base.moves import Draw, FaultMoves, Moves, Size
from vcspec.base.space import Move, Space
from vcspec.base.step import ANY_KIND, ObjectStep, Reply, State, Step, Story, verbs_in
from vcspec.base.subject import LONG_WAIT, TIMED, WORKERS, Subject, fault_features
