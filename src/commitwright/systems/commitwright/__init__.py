"""Our method: a model writes from the compacted change and its precedents, and code checks what it wrote."""

from dataclasses import replace

from commitwright.systems import draft
from commitwright.systems.case import Case
from commitwright.systems.commitwright.prompt import chat_slots, completion_slots, opening
from commitwright.systems.commitwright.review import review
from commitwright.systems.draft.author import hinted_type
from commitwright.systems.draft.view import View
from commitwright.systems.model import Model
from commitwright.writers.cleaning import fault_of, first_line

_TEMPERATURES = (0.7,) * 15
_SUBJECT_TOKENS = 16


def write(case: Case, model: Model) -> list[str]:
    case = replace(case, type=hinted_type(case) or case.type)
    return _from_samples(case, model) if model.rendering == "completion" else _from_reply(case, model)


def samples(case: Case, view: View, model: Model) -> list[str]:
    return model.sample(
        lambda budget: completion_slots(case, view, budget), opening(case), _TEMPERATURES, _SUBJECT_TOKENS
    )


def _from_samples(case: Case, model: Model) -> list[str]:
    """A small model's prefix is forced, and its subjects compete with the draft's."""
    from commitwright.systems.commitwright.choose import choose  # a chat does not wait for its imports

    view = View(case.change, case.context)
    drawn = samples(case, view, model)
    return draft.messages(case, draft.subjects(view, lambda view: choose(view, drawn, case)))


def _from_reply(case: Case, model: Model) -> list[str]:
    """The model's messages that pass, then as many drafts as it takes to have enough. A draft revises nothing."""
    wishes = case.wishes
    reply = model.ask(lambda budget: chat_slots(case, budget), one_line=wishes.count == 1 and not wishes.body)
    if fault_of(model.exchanges[-1][1]):
        return [first_line(reply)]  # only a model that is being scored gets here
    messages = review(reply, case, model.rejections)
    needs_drafts = len(messages) < wishes.count and not wishes.feedback
    return list(dict.fromkeys(messages + (draft.write(case) if needs_drafts else [])))
