"""Records fixtures/traces from the real Go code: every case it can run, and generated scenarios."""

from collections.abc import Iterator

import click
import traces

from vcspec.cases.case import Scenario
from vcspec.cases.loader import builtin_cases
from vcspec.engine.play import play
from vcspec.generate.explore import explore
from vcspec.resources import FIXTURES
from vcspec.runner.applicability import why_not_applicable
from vcspec.targets.base import Target, TargetSpec
from vcspec.targets.gobuild import go_targets
from vcspec.targets.registry import open_target
from vcspec_reference.profiles import PROFILES, Profile

GENERATED_STEPS = 2000


def scenarios(target: Target, profile: Profile) -> Iterator[tuple[str, Scenario]]:
    for case in builtin_cases():
        if not why_not_applicable(case, target.info, profile):
            yield case.id, case.scenario
    seed = list(PROFILES).index(profile.name)  # different ones for each target
    for number, run in enumerate(
        explore(target.info.offers, profile.traits, seed, GENERATED_STEPS, target)
    ):
        yield f"generated/{number}", run.scenario


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(go_targets()))
def main(names: tuple[str, ...]) -> None:
    for name in names or go_targets():
        path = FIXTURES / "traces" / f"{name}.jsonl.gz"
        with open_target(TargetSpec(name)) as target:
            played = ((n, play(target, each)) for n, each in scenarios(target, PROFILES[name]))
            traces.write(target.info, played, path)
        print(f"{path.name}: {target.info.version}, {path.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
