"""How a model is built with its defects. No model knows of them."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Literal, TypeVar

from vcspec_reference.profiles import Trait

T = TypeVar("T")

DEFECTS: dict[Trait, type] = {}  # in the order of their definitions


class Halt(Exception):
    """The model gives no answer, since the real code would crash or spin."""

    def __init__(self, cause: str, how: Literal["crash", "hang"]) -> None:
        super().__init__(cause)
        self.how = how


class Defect:
    """Comes after the model among a defect's bases."""

    def __init_subclass__(cls, trait: Trait | None = None) -> None:
        if trait:
            DEFECTS[trait] = cls


def fresh(make: Callable[[], T]) -> cached_property[T]:
    """An attribute that each instance makes for itself, so that a defect needs no constructor."""
    return cached_property(lambda self: make())


def with_defects(cls: type[T], traits: frozenset[Trait]) -> type[T]:
    """A model, or a subclass of one, with those of its defects that are among the traits."""
    composed: type = cls
    return compose(composed, frozenset(traits))


@cache
def compose(cls: type, traits: frozenset[Trait]) -> type:
    models = set(cls.__mro__)
    chosen = [
        defect
        for trait, defect in reversed(DEFECTS.items())
        if trait in traits and all(b in models or issubclass(b, Defect) for b in defect.__mro__)
    ]
    # A model cannot be listed before its own defects, but an empty subclass of it can.
    return type(cls.__name__, (type(cls.__name__, (cls,), {}), *chosen), {}) if chosen else cls
