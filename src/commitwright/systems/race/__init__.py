"""RACE: a trained encoder-decoder that weighs a diff against the message of a retrieved one."""

from functools import lru_cache
from pathlib import Path

from commitwright.systems.case import Case
from commitwright.systems.race.network import Race, inputs_of

_load = lru_cache(maxsize=1)(Race.load)


def write(case: Case) -> list[str]:
    return [_load(Path(case.checkpoint)).write(inputs_of(case))]
