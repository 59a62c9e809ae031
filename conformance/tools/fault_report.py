"""Shows which case catches each catalogued fault, and whether generated testing alone does.

`run`, pytest and `diff` must each be red for it. The core level must catch exactly the faults
that break a guarantee.

NAMES narrow the run to those faults, or to the faults of requirements that begin so, as in TTL.
"""

import sys
from collections import Counter
from pathlib import Path

import click

from vcspec.engine.transcript import Terms
from vcspec.generate.fuzz import DEFAULT_STEPS, fuzz
from vcspec.generate.search import Search
from vcspec.requirements import Level

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # faults are never installed

from faults.commands import not_red
from faults.fault import Fault, catalogue
from faults.target import FaultyTarget, catching_case, catching_case_at_core

GENERATED_FLOOR = 0.9


def steps_to_catch(fault: Fault, seed: int, level: Level) -> int | None:
    """How far into its default budget `vcspec fuzz` finds the fault, if it does."""
    target = FaultyTarget(fault)
    findings = fuzz(Search(target, Terms(target.specification.traits), level), seed)
    return findings.steps.total() if findings.finding else None


def chosen(names: tuple[str, ...]) -> list[Fault]:
    faults = list(catalogue().values())
    fitting = {n: [f for f in faults if n == f.name or f.breaks.startswith(n)] for n in names}
    for name, found in fitting.items():
        if all(fault.race for fault in found):
            raise click.BadParameter(f"no fault that a case could catch fits '{name}'")
    return [f for f in faults if not names or any(f in found for found in fitting.values())]


def share(caught: int, total: int) -> str:
    return f"{caught} of {total} ({caught / total:.1%})"


def try_out(fault: Fault, seed: int | None) -> Counter[str]:
    """With no seed, by the cases alone."""
    case, at_core = catching_case(fault), catching_case_at_core(fault)
    kind = "incorrect" if fault.is_incorrect else "correct"
    count = Counter({"faults": 1, "written": bool(case), kind: 1, f"{kind} written": bool(at_core)})
    click.echo(f"  case      {case or 'MISSED'}")
    click.echo(f"  core case {judged(fault, at_core)}")
    missed = not_red(fault)
    count["red"] = not missed
    click.echo(f"  commands  {'MISSED by ' + ', '.join(missed) if missed else 'all red'}")
    if seed is not None:
        steps, core_steps = (steps_to_catch(fault, seed, level) for level in ("exact", "core"))
        count.update({"generated": bool(steps), f"{kind} generated": bool(core_steps)})
        click.echo(f"  generated {f'step {steps}' if steps else 'MISSED'}")
        click.echo(f"  at core   {judged(fault, core_steps and f'step {core_steps}')}")
    return count


def judged(fault: Fault, caught: object) -> str:
    if fault.is_incorrect:
        return f"{caught or 'MISSED'}, for {fault.guarantee}"
    return f"{caught}, WRONGLY" if caught else "none, rightly"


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
        else:
            count += try_out(fault, None if cases_only else seed)
    ways = {"written": "The cases"}
    if not cases_only:
        ways["generated"] = f"Generated scenarios ({DEFAULT_STEPS} steps, seed {seed})"
    for way, words in ways.items():
        click.echo(f"\n{words} catch {share(count[way], count['faults'])}. At the core level:")
        for kind, what in (("incorrect", "a guarantee"), ("correct", "none")):
            click.echo(f"  {count[f'{kind} {way}']} of the {count[kind]} that break {what}")
    click.echo(f"\nrun, pytest and diff are all red for {share(count['red'], count['faults'])}.")
    if count["red"] < count["faults"]:
        sys.exit("Each command must be red for every fault.")
    if count["written"] < count["faults"] or count["incorrect written"] < count["incorrect"]:
        sys.exit("The cases must catch every fault, and at the core level every broken guarantee.")
    if count["correct written"] or count["correct generated"]:
        sys.exit("The core level must pass every fault that breaks no guarantee.")
    if not cases_only and count["generated"] < GENERATED_FLOOR * count["faults"]:
        sys.exit(f"Generated testing must catch {GENERATED_FLOOR:.0%}.")


if __name__ == "__main__":
    main()
