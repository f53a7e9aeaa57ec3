"""The engine of the command, as systems that can be scored."""

from dataclasses import replace

from commitwright.engine import suggest
from commitwright.engine.inputs import Inputs
from commitwright.evaluation.systems.base import HISTORY, PREFIX, Input, System
from commitwright.evaluation.systems.lookup import Lookup


def _tuned_weights(inputs: Inputs, lookup: Lookup) -> Inputs:
    return replace(inputs, checkpoint=lookup.checkpoint("tune"))


DRAFT = System(suggest.DRAFT, (HISTORY, PREFIX))
COMMITWRIGHT = System(suggest.COMMITWRIGHT, (HISTORY, PREFIX), like_the_command=True)
COMMITWRIGHT_TUNED = replace(COMMITWRIGHT, inputs=(HISTORY, PREFIX, Input(_tuned_weights, in_replay=("tune",))))
