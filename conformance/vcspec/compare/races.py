"""Races that only the candidate has. Chance decides what a run shows, so sightings are counted."""

from collections.abc import Callable, Iterator
from functools import partial

from vcspec.compare.results import Comparison, Difference
from vcspec.errors import TargetError
from vcspec.stress import Race, Racer

# A race that both sides have alike gives the candidate its first 10 sightings, while the base has
# three times the rounds, once in 4**10 comparisons.
_SIGHTINGS, _BASE_TURNS = 10, 3
_IN_ONE_TURN = 4  # sightings that count, since a busy moment can make many at once
_SEARCHES = 3  # turns

Turn = Callable[[int, str], dict[str, Race]]  # from its number and its one hardship, if any


def only_in_candidate(base: Turn, candidate: Turn) -> Iterator[tuple[Race, bool]]:
    """Each with whether chance is ruled out."""
    suspects = {name: r for turn in range(_SEARCHES) for name, r in candidate(turn, "").items()}
    for turn in range(_SEARCHES):
        shared = base(turn, "") if suspects else {}
        suspects = {name: race for name, race in suspects.items() if name not in shared}
    for race in sorted(suspects.values(), key=lambda race: -race.rounds):
        # New rounds decide, each like the one that showed it, for as long as they keep showing it.
        sightings = turns = base_turns = 0
        while turns // 2 <= sightings < _SIGHTINGS:
            again = candidate(_SEARCHES + turns, race.hardship).get(race.name)
            sightings += min(again.rounds, _IN_ONE_TURN) if again else 0
            turns += 1
            due = turns * (_BASE_TURNS if sightings >= _SIGHTINGS else bool(sightings))
            if any(race.name in base(_SEARCHES + n, race.hardship) for n in range(base_turns, due)):
                break
            base_turns = due
        else:
            yield race, sightings >= _SIGHTINGS


def new_races(
    found: Comparison, sides: list[Racer], subject: str, rounds: int, say: Callable[[str], None]
) -> Iterator[Difference]:
    """Those that the comparison lacks, the commonest first. Each costs many turns."""

    def turn(side: Racer, number: int, hardship: str) -> dict[str, Race]:
        size = -(-rounds // (4 if side.detector else 2 if hardship else 1))
        if (run := side.race(size, found.seed * 100 + number, say, subject, hardship)).error:
            raise TargetError(f"{side.name}, under stress: {run.error}")
        return {race.name: race for race in run.findings}

    if subject not in sides[1].subjects:
        found.problems.append(f"only the base's driver can race the {subject}")
        return
    found.raced.append(f"the {subject}{' with the race detector' * sides[1].detector}")
    for race, sure in only_in_candidate(*(partial(turn, side) for side in sides)):
        if not sure:
            found.rare_races.append(race.name)
        elif (new := _difference(race)).id not in (each.id for each in found.differences):
            yield new


def _difference(race: Race) -> Difference:
    return Difference(
        id=f"race:{race.name}",
        verdict="race",
        requirement=race.requirement,
        summary=f"Only the candidate breaks this under stress: {race.guarantee}",
        subject=race.subject,
        found_by="stress",
        breaks=[race.requirement],
        stack="\n".join([race.found, "", *race.told]),
    )
