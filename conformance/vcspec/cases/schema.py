"""A JSON Schema of case files, for editors, made from the declarations that vcspec validates with.

It checks each step by itself. What takes the whole case, such as a name that no step creates, is
left to the loader.
"""

import inspect
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from vcspec.base import Step, values
from vcspec.cases.expansion import Repeat
from vcspec.cases.loader import BEHAVIOURS, CaseFile, our_prefixes
from vcspec.requirements import requirements
from vcspec.subjects import VERBS
from vcspec.validation import refuse_null

Schema = dict[str, Any]

_STEPS = {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/step"}}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": values.TEXT}

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        if schema["schema"].get("function", {}).get("function") is refuse_null:
            return self.generate_inner(schema["schema"]["schema"]["schema"])  # the X of Omittable
        return super().default_schema(schema)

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
        forms.append({"type": "null"})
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
    ours = "|".join(sorted(our_prefixes()))
    foreign = {"type": "string", "not": {"pattern": f"^({ours})(-|$)"}}
    fields["format"] |= {"const": 1}
    fields["covers"]["items"] = {"anyOf": [{"enum": list(requirements())}, foreign]}
    fields["when"] |= {"propertyNames": {"enum": BEHAVIOURS}}
    fields["steps"] |= _STEPS
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **case,
        "title": "A vcspec case",
        "$defs": {"step": {"anyOf": [one_verb, bare]}},
    }
