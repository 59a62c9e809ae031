"""Shows which case catches each catalogued fault, and whether generated testing alone does.

NAMES narrow the run to those faults, or to the faults of requirements that begin so, as in TTL.
"""

import sys
from collections import Counter
from pathlib import Path

import click

from vcspec.generate.fuzz import DEFAULT_STEPS, fuzz

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # faults are never installed

from faults.fault import Fault, catalogue
from faults.target import FaultyTarget, catching_case

GENERATED_FLOOR = 0.9


def steps_to_catch(fault: Fault, seed: int) -> int | None:
    """How far into its default budget `vcspec fuzz` finds the fault, if it does."""
    target = FaultyTarget(fault)
    findings = fuzz(target, target.specification, seed, minimal=False)
    return findings.steps.total() if findings.divergence else None


def chosen(names: tuple[str, ...]) -> list[Fault]:
    faults = list(catalogue().values())
    fitting = {n: [f for f in faults if n == f.name or f.breaks.startswith(n)] for n in names}
    for name, found in fitting.items():
        if all(fault.race for fault in found):
            raise click.BadParameter(f"no fault that a case could catch fits '{name}'")
    return [f for f in faults if not names or any(f in found for found in fitting.values())]


def share(caught: int, total: int) -> str:
    return f"{caught} of {total} ({caught / total:.1%})"


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--seed", default=0, help="For generated testing.")
@click.option("--cases-only", is_flag=True, help="Leave out generated testing.")
def main(names: tuple[str, ...], seed: int, cases_only: bool) -> None:
    count: Counter[str] = Counter()
    for fault in chosen(names):
        click.echo(f"{fault.name} breaks {' '.join([fault.breaks, *fault.reports])}")
        if fault.race:
            click.echo("  a race    left to vcspec stress")
            continue
        case = catching_case(fault)
        count.update(faults=1, written=bool(case))
        click.echo(f"  case      {case or 'MISSED'}")
        if not cases_only:
            steps = steps_to_catch(fault, seed)
            count.update(generated=bool(steps))
            click.echo(f"  generated {f'step {steps}' if steps else 'MISSED'}")
    click.echo(f"\nThe cases catch {share(count['written'], count['faults'])}.")
    if not cases_only:
        caught = share(count["generated"], count["faults"])
        click.echo(f"Generated testing ({DEFAULT_STEPS} steps, seed {seed}) catches {caught}.")
    if count["written"] < count["faults"]:
        sys.exit("The cases must catch every fault.")
    if not cases_only and count["generated"] < GENERATED_FLOOR * count["faults"]:
        sys.exit(f"Generated testing must catch {GENERATED_FLOOR:.0%}.")


if __name__ == "__main__":
    main()
