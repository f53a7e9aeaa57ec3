"""RACE as a system: it gets the example of `rag`, and the weights that the pipeline trained."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Method
from commitwright.engine.suggestion import Suggestion
from commitwright.evaluation.systems.base import NEEDS_POOL, Input, System
from commitwright.evaluation.systems.lookup import Lookup
from commitwright.papers.arc_pr.systems import NEAREST

if TYPE_CHECKING:
    from commitwright.papers.race.network import Race


def _weights(inputs: Inputs, lookup: Lookup) -> Inputs:
    return replace(inputs, checkpoint=lookup.checkpoint("race"))


@lru_cache(maxsize=1)
def _load(folder: str) -> "Race":
    from commitwright.papers.race.network import Race

    return Race.load(Path(folder))


def _write(inputs: Inputs, _: object) -> Suggestion:
    from commitwright.papers.race.network import texts_of

    folder, _hash = inputs.checkpoint
    return Suggestion((_load(folder).write(texts_of(inputs.change, inputs.example)),))


RACE = System(Method(_write), (Input(_weights, ("race",), None, NEEDS_POOL), NEAREST))
