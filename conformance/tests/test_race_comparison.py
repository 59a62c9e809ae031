"""How sightings become a verdict, on simulated races of known rates."""

import random
from types import SimpleNamespace

import pytest

from vcspec.compare.races import only_in_candidate


def sighting(name, rounds):
    return {name: SimpleNamespace(name=name, rounds=rounds, hardship="hard")} if rounds else {}


def side(source, rates):
    """`rates` are the sightings of a turn with their hardship. One with all has a fifth of them."""

    def turn(number, hardship):
        seen = {}
        for name, rate in rates.items():
            chance = rate / 20 / (1 if hardship == "hard" else 5)
            seen |= sighting(name, sum(source.random() < chance for _ in range(20)))
        return seen

    return turn


def reds(base, candidate, trials):
    source = random.Random(0)
    found = (only_in_candidate(side(source, base), side(source, candidate)) for _ in range(trials))
    return [race.name for each in found for race, sure in each if sure]


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.6, 1, 3, 10])
def test_a_race_that_both_sides_have_is_never_a_difference_however_rare(rate):
    assert reds({"old": rate}, {"old": rate}, 5000) == []


def test_a_new_race_is_found_beside_a_common_one_and_a_mended_one():
    found = reds({"old": 20, "mended": 5}, {"old": 20, "new": 10}, 200)
    assert (set(found), len(found) >= 198) == ({"new"}, True)


def verdicts(base, candidate):
    """Each side says how often it shows one race in a turn."""
    sides = (lambda turn, _, s=s: sighting("race", s(turn)) for s in (base, candidate))
    return [sure for _, sure in only_in_candidate(*sides)]


@pytest.mark.parametrize("turns", [{0}, {0, 3}, {0, 3, 4}])
def test_a_burst_of_sightings_is_too_rare_to_judge_and_is_still_told(turns):
    assert verdicts(lambda turn: 0, lambda turn: 500 * (turn in turns)) == [False]


@pytest.mark.parametrize(("shown_at", "verdict"), [(11, []), (12, [True])])
def test_the_base_gets_three_times_the_turns_to_show_it_too(shown_at, verdict):
    assert verdicts(lambda turn: turn == shown_at, lambda turn: 4) == verdict
