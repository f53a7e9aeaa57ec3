"""Has a model that follows instructions write the message, and tells the user what is worth checking in it."""

from collections.abc import Iterable
from dataclasses import replace

from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.words import words
from commitwright.conventions.compose import fits
from commitwright.conventions.verbs import verb_of
from commitwright.engine.asked_for import asked_for
from commitwright.engine.body_habit import allows_body
from commitwright.engine.candidates import candidates
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompt import chat_prompt
from commitwright.engine.prompter import Answer, Prompter
from commitwright.engine.repair import header_of, repair
from commitwright.engine.reply_layout import laid_out
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.models.replies import fault_of, first_line
from commitwright.patterns import lazy_regex

_STEM_CHARS = 4
_NAMES_NOTED = 3
_GENERIC_WORDS = lazy_regex(
    r"typo|doc|test|readme|link|dep|version|format|comment|code|changelog|lint|warning|minor|some|file|mainten|grammar|word|spell"
)
_COPIED = 'Your last answer was "{}", which is the message of an earlier commit. Describe this change.'
_TOO_LONG = 'Your last answer, "{}", had over {} characters. Say it in fewer words.'
_UNUSABLE = "Your last answer held no commit message."


def from_chat(inputs: Inputs, prompter: Prompter) -> Suggestion:
    """If no candidate is the model's own description of this change, or it is too long, it is asked once more."""
    options = inputs.options
    shown = evidence(inputs.change, options.branch, asked_for(options), options.last_message, *options.existing)
    answer = _ask(prompter, inputs)
    if fault_of(answer.exchanges[-1].reply):  # only a model that is being scored gets here
        return replace(answer.suggesting([first_line(answer.text)]), sure=False)
    own, copied = _sorted(answer, inputs, shown)
    if remark := _objection(answer, own, copied, inputs):
        second = _ask(prompter, inputs, remark)
        answer = Answer(second.texts, (*answer.exchanges, *second.exchanges))
        again, copied = _sorted(answer, inputs, shown)
        own = again or own
    if not (own or copied) and prompter.strict:
        raise CommitwrightError("the model's reply held no message for this change, twice")
    messages = own or copied or [""]
    notes = {
        "check the message: the model repeated an earlier commit's": not own,
        "check the message: its first line was too long, and was cut": _too_long(answer, inputs),
        "check the message: a model this small often misstates the change": prompter.settings.is_brief,
        "the model wrote no body": options.body and "\n" not in messages[0],
    }
    found = [*(note for note, applies in notes.items() if applies), *_unknown_names(messages[0], inputs, shown)]
    return replace(answer.suggesting(messages, found, bool(remark)), sure=not prompter.settings.is_brief)


def _ask(prompter: Prompter, inputs: Inputs, *remarks: str) -> Answer:
    prompt = chat_prompt(inputs, *remarks)
    if not prompter.settings.is_brief:
        return prompter.ask(prompt, one_line=inputs.options.count == 1 and not allows_body(inputs))

    from commitwright.engine.brief import messages_in

    answer = prompter.ask(prompt, one_line=False)
    return answer._replace(texts=(messages_in(answer.text, inputs),))


def _objection(answer: Answer, own: list[str], copied: list[str], inputs: Inputs) -> str:
    if own:
        return _TOO_LONG.format(line, inputs.context.style.max_length) if (line := _too_long(answer, inputs)) else ""
    return _COPIED.format(first_line(copied[0])) if copied else _UNUSABLE


def _too_long(answer: Answer, inputs: Inputs) -> str:
    """The first line of a single message, if the project's limit would cut it."""
    style, found = inputs.context.style, _candidates(answer, inputs)
    if len(found) != 1 or fits(header_of(first_line(found[0]), inputs), style, inputs.options.branch):
        return ""
    return first_line(found[0])[: 2 * style.max_length]


def _candidates(answer: Answer, inputs: Inputs) -> list[str]:
    style, count = inputs.context.style, inputs.options.count
    return candidates(laid_out(answer.text, style, count), style, count)


def _sorted(answer: Answer, inputs: Inputs, shown: str) -> tuple[list[str], list[str]]:
    """The repaired messages: the model's own, and those that it took from an example that does not fit."""
    own: list[str] = []
    copied: list[str] = []
    for candidate in _candidates(answer, inputs):
        subject = header_of(first_line(candidate), inputs).subject
        is_feedback = inputs.options.feedback and words(subject) == words(inputs.options.feedback)
        if not is_feedback and (message := repair(candidate, inputs, shown)):
            (copied if _is_untrue_copy(subject, inputs, shown) else own).append(message)
    return list(dict.fromkeys(own)), copied


def _is_untrue_copy(subject: str, inputs: Inputs, shown: str) -> bool:
    """One earlier commit's subject that names what this change lacks. A subject that the project reuses is no copy."""
    context, said = inputs.context, words(subject)
    commits = (*context.similar, *context.by_author, *context.whole_messages, *sum(context.by_path.values(), ()))

    def uses(lines: Iterable[str]) -> int:
        return sum(words(context.style.subject_of(line)) == said for line in lines)

    if max(uses({item.commit: item.message for item in commits}.values()), uses(context.recent)) != 1:
        return False
    telling = (
        word for word in said if len(word) >= _STEM_CHARS and not verb_of(word) and not _GENERIC_WORDS.match(word)
    )
    return any(word[:_STEM_CHARS] not in shown for word in telling)


def _unknown_names(message: str, inputs: Inputs, shown: str) -> list[str]:
    line, _, body = message.partition("\n")
    names = ungrounded(f"{inputs.context.style.subject_of(line)}\n{body}", shown)[:_NAMES_NOTED]
    return [f"check the message: it names {', '.join(names)}, which the change does not show"] if names else []
