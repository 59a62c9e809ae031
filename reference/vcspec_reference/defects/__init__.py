"""The bugs of real versions, each a small override of a model that says what it breaks.

No two override the same method, so any set of them can be combined, in any order.
"""

from vcspec_reference.defects import queue, scheduler  # noqa: F401 (importing registers them)
