from hypothesis import given
from hypothesis import strategies as st

from gol_gpu.analysis.periods import PeriodFinder, narrowing
from gol_gpu.core.tasks import complete


def first_cycle(states, laps=1):
    finder = PeriodFinder(laps)
    return next(filter(None, (finder.note(*pair) for pair in states)), None)


def test_two_laps_are_not_fooled_by_a_state_that_comes_twice_in_a_period():
    states = list(enumerate("xy" + "abac" * 3))
    assert (first_cycle(states), first_cycle(states, laps=2)) == ((2, 2), (2, 4))
    assert first_cycle(states[:10], laps=2) is None


def test_a_generation_that_is_noted_twice_is_no_cycle():
    assert first_cycle([(5, "a"), (5, "a")]) is None


@given(st.integers(0, 200), st.integers(1, 40), st.integers(1, 30))
def test_the_exact_cycle_is_found_however_many_generations_are_skipped(start, period, stride):
    def state(generation):
        return generation if generation < start else start + (generation - start) % period

    def state_at(generation):
        yield
        return state(generation)

    found = first_cycle((generation, state(generation)) for generation in range(0, 2000, stride))
    assert complete(narrowing(found, 0, state_at)) == (start, period)
