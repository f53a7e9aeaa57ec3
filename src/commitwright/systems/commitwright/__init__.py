"""Our method: a model writes from the compacted change and its precedents, and code checks what it wrote."""

from commitwright.systems import draft
from commitwright.systems.case import Case
from commitwright.systems.commitwright.prompt import opening, slots
from commitwright.systems.commitwright.review import review
from commitwright.systems.model import Model
from commitwright.writers.cleaning import fault_of, first_line


def write(case: Case, model: Model) -> list[str]:
    """The model's messages that pass, then as many drafts as it takes to have enough."""
    wishes = case.wishes
    reply = model.ask(
        lambda budget: slots(case, budget, model.rendering),
        opening(case),
        one_line=model.rendering == "completion" or (wishes.count == 1 and not wishes.body),
    )
    if fault_of(model.replies[-1]):
        return [first_line(reply)]  # only a model that is being scored gets here
    messages = review(first_line(reply) if model.rendering == "completion" else reply, case, model.rejections)
    return list(dict.fromkeys(messages + (draft.write(case) if len(messages) < wishes.count else [])))
