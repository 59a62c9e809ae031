"""Typed validation of what users write, with errors that name the file, the line and the cause."""

from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails

from vcspec.errors import InputError, suggestion
from vcspec.yamlfile import line_of

Model = TypeVar("Model", bound=BaseModel)
Value = TypeVar("Value")
_CAUSES = {"extra_forbidden": "unknown key", "missing": "missing"}
_CAUSES |= dict.fromkeys(("model_type", "dict_type"), "should be a mapping of keys to values")


class Strict(BaseModel):
    """A misspelt key is an error: ignoring it could turn a check into a pass."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


def _known_format(version: int) -> int:
    if version != 1:
        raise ValueError(f"this vcspec reads format 1, not {version}; upgrade vcspec")
    return version


def refuse_null(value: Value, info: ValidationInfo) -> Value:
    """Only a case file is read with a context. A driver is sent null for what that left out."""
    if value is None and info.context:
        raise ValueError("has no value; give it one, or leave the key out")
    return value


FormatVersion = Annotated[int, AfterValidator(_known_format)]
# None where it is left out. A key with no value is a slip, unless its type is a plain `X | None`.
Omittable = Annotated[Value | None, AfterValidator(refuse_null)]


def cause_of(error: ErrorDetails) -> str:
    told = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return _CAUSES.get(error["type"], told)


def validate(
    model: type[Model], raw: Any, source: str, line: int = 1, label: str = "", context: Any = None
) -> Model:
    try:
        return model.model_validate(raw, context=context)
    except ValidationError as invalid:
        error = min(invalid.errors(), key=lambda found: found["type"] != "extra_forbidden")
    path = error["loc"]
    where = ".".join(str(part) for part in (label, *path) if part not in ("", "[key]"))
    cause = cause_of(error)
    if error["type"] == "extra_forbidden":
        cause += suggestion(str(path[-1]), _field_names(model))
    raise InputError(f"{source}:{line_of(raw, path, line)}: {where + ': ' if where else ''}{cause}")


def _field_names(annotation: Any) -> set[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return set(fields).union(*(_field_names(field.annotation) for field in fields.values()))
    return set().union(*map(_field_names, get_args(annotation)))
