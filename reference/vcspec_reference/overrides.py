"""How a model takes on the overrides in `defects/`, without knowing any of them."""

from functools import cache
from typing import Any

from vcspec_reference.profiles import Trait

OVERRIDES: dict[Trait, type] = {}


class Halt(Exception):
    """An override does what the real code does when it crashes or spins: it gives no answer."""


class Overridable:
    """A model. A subclass that is declared with `trait=` overrides it wherever that trait holds."""

    def __init_subclass__(cls, trait: Trait | None = None, **options: Any) -> None:
        """Registers an override under its trait."""
        super().__init_subclass__(**options)
        if trait:
            OVERRIDES[trait] = cls

    def _apply_overrides(self, traits: frozenset[Trait]) -> None:
        """From here on, the overrides of these traits stand between the model and any subclass."""
        # Not in __new__, since a user's subclass may take other arguments or choose its own traits.
        cls: type = type(self)
        if overridden := with_overrides(cls, frozenset(traits)):
            self.__class__ = overridden


@cache
def with_overrides(cls: type, traits: frozenset[Trait]) -> type | None:
    """`cls` with the overrides that are meant for it, or None if there are none."""
    chosen = [o for t, o in OVERRIDES.items() if t in traits and issubclass(cls, o.__bases__)]
    # A model cannot be listed before its own overrides, but an empty subclass of it can.
    return type(cls.__name__, (type(cls.__name__, (cls,), {}), *chosen), {}) if chosen else None
