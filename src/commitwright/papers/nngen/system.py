"""NNGen: the nearest diff's message, as it stands."""

from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Method
from commitwright.engine.suggestion import Suggestion
from commitwright.evaluation.systems.base import Input, System
from commitwright.evaluation.systems.lookup import Lookup


def _neighbour(inputs: Inputs, lookup: Lookup) -> Inputs:
    return inputs.with_examples(lookup.nngen_example())


def _copy(inputs: Inputs, _: object) -> Suggestion:
    return Suggestion((inputs.example.message if inputs.example else "",))


NNGEN = System(Method(_copy), (Input(_neighbour, ("nngen",), in_replay=("nngen_ancestors",)),))
