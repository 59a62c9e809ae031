"""A JSON Schema of case files, for editors, made from the declarations that vcspec validates with.

It checks each step by itself. What takes the whole case, such as a name that no step creates, is
left to the loader.
"""

import inspect
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from vcspec.base import Step, values
from vcspec.cases.expansion import Repeat
from vcspec.cases.loader import CaseFile
from vcspec.cases.nulls import means_something
from vcspec.requirements import requirements
from vcspec.subjects import VERBS
from vcspec_reference.profiles import TRAITS, Kind

Schema = dict[str, Any]

# To an editor, `1e3` and `no` are a number and a boolean. To vcspec they are text.
_TEXT = ["string", "number", "boolean"]
_NULL = {"type": "null"}
_STEPS = {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/step"}}
_EVENTS = [f"{resource}/{action}" for resource in values.RESOURCES for action in values.ACTIONS]
# What the checks written as functions demand, as far as a schema can say it.
_CHECKS: dict[Any, Schema] = {
    get_args(values.Name)[-1].func: {"title": "name", "pattern": "^[a-z0-9][-a-z0-9/#.]*$"},
    get_args(values.EventName)[-1].func: {"title": "event", "enum": [*_EVENTS, "*/*"]},
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": _TEXT}

    def function_after_schema(
        self, schema: core_schema.AfterValidatorFunctionSchema
    ) -> JsonSchemaValue:
        check = _CHECKS.get(schema["function"]["function"], {})
        return {**super().function_after_schema(schema), **check}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model = super().model_schema(schema)
        for key, field in model["properties"].items() if schema["cls"] is not CaseFile else ():
            if _NULL in field.get("anyOf", ()) and not means_something(field.get("description")):
                forms = [form for form in field.pop("anyOf") if form != _NULL]
                field.pop("default", None)
                model["properties"][key] = field | (
                    forms[0] if len(forms) == 1 else {"anyOf": forms}
                )
        return model

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        entry = self.generate_inner(schema.get("values_schema", core_schema.any_schema()))
        return {"type": "object", "additionalProperties": entry}


def fields_schema(model: type[BaseModel]) -> Schema:
    """The schema of one declaration, with nothing referred to."""
    schema = model.model_json_schema(schema_generator=_Generator)
    written: Schema = _as_written(schema, schema.pop("$defs", {}))
    return written


def _as_written(node: Any, definitions: Schema) -> Any:
    """References are written out, and durations, which are milliseconds inside, get their units."""
    if isinstance(node, list):
        return [_as_written(item, definitions) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _as_written(value, definitions) for key, value in node.items()}
    if "$ref" in node:
        node = _as_written(definitions[node.pop("$ref").rpartition("/")[2]], definitions) | node
    if node.get("type") == "string" and "pattern" in node:
        node |= {"title": "duration", "type": ["string", "integer"], "minimum": 0, "maximum": 0}
    kinds = [node.get("title"), *(option.get("title") for option in node.get("anyOf", ()))]
    if "duration" in kinds and isinstance(node.get("default"), int):
        node["default"] = values.format_duration(node["default"])
    return node


def arguments_schema(step: type[Step]) -> Schema:
    schema = fields_schema(step)
    step.amend_schema(schema)
    return schema


def _verb_schema(step: type[Step]) -> Schema:
    arguments = arguments_schema(step)
    forms = [arguments]
    if step.shorthand and set(arguments.get("required", ())) <= {step.shorthand}:
        forms.append(arguments["properties"][step.shorthand])
    if _stands_alone(step):
        forms.append(_NULL)
    return {"description": inspect.getdoc(step), "anyOf": forms}


def _stands_alone(step: type[Step]) -> bool:
    return not {"required", "minProperties"} & arguments_schema(step).keys()


def case_schema() -> Schema:
    repeat = fields_schema(Repeat)
    repeat["properties"]["steps"] = _STEPS
    verbs = {verb: _verb_schema(step) for verb, step in VERBS.items()} | {"repeat": repeat}
    one_verb = {"type": "object", "properties": verbs, "additionalProperties": False}
    one_verb |= {"minProperties": 1, "maxProperties": 1}
    bare = {"enum": [verb for verb, step in VERBS.items() if _stands_alone(step)]}

    case = fields_schema(CaseFile)
    fields = case["properties"]
    ours = "|".join(sorted({known.partition("-")[0] for known in requirements()}))
    foreign = {"type": "string", "not": {"pattern": f"^({ours})(-|$)"}}
    behaviours = [trait.id for trait in TRAITS.values() if trait.kind != Kind.DEFECT]
    fields["format"] |= {"const": 1}
    fields["covers"]["items"] = {"anyOf": [{"enum": list(requirements())}, foreign]}
    fields["when"] |= {"propertyNames": {"enum": behaviours}}
    fields["steps"] |= _STEPS
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **case,
        "title": "A vcspec case",
        "$defs": {"step": {"anyOf": [one_verb, bare]}},
    }
