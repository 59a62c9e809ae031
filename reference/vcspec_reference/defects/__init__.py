"""The bugs of real versions, each a small override of a model that says what it breaks.

No two override the same method, so any set of them can be combined, in any order. What several
have to keep track of is in a base class, which changes no behaviour of a correct model.
"""

from vcspec_reference.defects import nodes, queue, scheduler  # noqa: F401 (importing registers them)
