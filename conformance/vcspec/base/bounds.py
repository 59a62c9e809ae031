"""A count that a case expects: a number, or `{at_least: 1, at_most: 3}`."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, TypeAdapter, ValidationInfo, model_validator

from vcspec.base.values import Count
from vcspec.validation import Omittable, Strict

_COUNT: TypeAdapter[int] = TypeAdapter(Count)


class Bounds(Strict):
    at_least: Count = 0
    at_most: Omittable[Count] = None

    @model_validator(mode="after")
    def _some_counts_fit(self) -> Self:
        if self.at_most is None and not self.at_least:
            raise ValueError("these bounds check nothing; give at_least above 0, or at_most")
        if self.at_most is not None and self.at_most < self.at_least:
            raise ValueError("at_least is more than at_most")
        return self

    def admit(self, count: Any) -> bool:
        if not isinstance(count, int):
            return False
        return self.at_least <= count and (self.at_most is None or count <= self.at_most)

    def __str__(self) -> str:
        if self.at_most is None:
            return f"at least {self.at_least}"
        return f"{self.at_least} to {self.at_most}" if self.at_least else f"at most {self.at_most}"


def _either(raw: Any, info: ValidationInfo) -> Any:
    """Left to the union, a slip would be reported once for each of its two forms."""
    if isinstance(raw, dict | Bounds):
        return Bounds.model_validate(raw, context=info.context)
    return _COUNT.validate_python(raw)


# In place of `Count` in an expectation. `compare` knows both forms.
Bounded = Annotated[Count | Bounds, BeforeValidator(_either)]
