"""vcspec schema"""

import json

import click

from vcspec.cases.schema import case_schema
from vcspec.cli import console


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of case files, for your editor.

    \b
    Example:
      vcspec schema > case.schema.json

    \b
    Then start a case file with:
      # yaml-language-server: $schema=case.schema.json
    """
    console.output(json.dumps(case_schema(), indent=2))
