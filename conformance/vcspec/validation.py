"""Typed validation of what users write, with errors that name the file, the line and the cause."""

from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from vcspec.errors import InputError, suggestion
from vcspec.yamlfile import line_of


class Strict(BaseModel):
    """A misspelt key is an error: ignoring it could turn a check into a pass."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


def _known_format(version: int) -> int:
    if version != 1:
        raise ValueError(f"this vcspec reads format 1, not {version}; upgrade vcspec")
    return version


FormatVersion = Annotated[int, AfterValidator(_known_format)]
Model = TypeVar("Model", bound=BaseModel)


def validate(
    model: type[Model], raw: Any, source: str, line: int = 1, label: str = "", context: Any = None
) -> Model:
    try:
        return model.model_validate(raw, context=context)
    except ValidationError as invalid:
        error = min(invalid.errors(), key=lambda found: found["type"] != "extra_forbidden")
    path = error["loc"]
    where = ".".join(str(part) for part in (label, *path) if part not in ("", "[key]"))
    if error["type"] == "extra_forbidden":
        cause = "unknown key" + suggestion(str(path[-1]), _field_names(model))
    elif error["type"] == "missing":
        cause = "missing"
    elif error["type"] in ("model_type", "dict_type"):
        cause = "should be a mapping of keys to values"
    else:
        cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    raise InputError(f"{source}:{line_of(raw, path, line)}: {where + ': ' if where else ''}{cause}")


def _field_names(annotation: Any) -> set[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return set(fields).union(*(_field_names(field.annotation) for field in fields.values()))
    return set().union(*map(_field_names, get_args(annotation)))
