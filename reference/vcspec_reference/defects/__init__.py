"""The bugs of real versions, each a small subclass of a model that says what it breaks.

Any set of them can be combined. Where two override one method, the later one wraps the earlier.
What several have to keep track of is in a base class, which changes no behaviour of a model.
"""

from vcspec_reference.defects import nodes, queue, scheduler  # noqa: F401 (importing registers them)
from vcspec_reference.defects.defect import Halt as Halt
from vcspec_reference.defects.defect import with_defects as with_defects
