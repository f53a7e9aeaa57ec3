"""Writes the title, and fills in the form. Whoever wrote a sentence, code decides whether it may stand."""

import re
from dataclasses import dataclass, replace
from functools import partial

from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.secrets import redact
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.hints import mentions_closing, read_hint
from commitwright.conventions.previous import has_breaking_mark
from commitwright.conventions.trailers import announces_breaking, references
from commitwright.engine.author_words import hinted_header
from commitwright.engine.pr import chat
from commitwright.engine.pr.branch import Branch, file_list
from commitwright.engine.pr.claims import claims_a_run, without_sentences
from commitwright.engine.pr.markdown import CHECKBOX, inert, masked, without_code
from commitwright.engine.pr.template import Form
from commitwright.engine.repair import repair
from commitwright.engine.reword import with_subject_as_hint
from commitwright.engine.suggest import DRAFT
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.models.replies import first_line

MAX_BODY_CHARS = 65_536
"""GitHub's limit."""

_NAMES_NOTED = 3
_TITLE_SHARE = 0.5
"""A commit names the branch only if its size is this share of the largest one's."""
_BREAKING_HEADING = re.compile(r"(?i)breaking")
_TICKETS_HEADING = re.compile(r"(?i)^\W*(?:\w+ )?(?:issues?|tickets?)\b(?! \w)")
_CLOSES = re.compile(r"(?i)fix|close|resolve")
_SAYS_NOTHING = re.compile(r"(?i)\W*(?:n/?a|none|not applicable)?\W*")


@dataclass(frozen=True)
class PullRequest:
    title: str
    body: str
    sure: bool
    notes: tuple[str, ...]


def prompt_for(branch: Branch, form: Form) -> str:
    session = branch.history.session
    if _has_small_model(branch):
        return session.suggest(branch.inputs, dry_run=True).prompt or ""
    return _ask(branch, form, dry_run=True).prompt or ""


def describe(branch: Branch, form: Form) -> PullRequest:
    """A model that is too small to fill in a form is asked only for the title."""
    session, inputs = branch.history.session, branch.inputs
    answers: dict[int, str] = {}
    if not session.model_name:
        titled = _title_by_rules(branch)
    elif _has_small_model(branch):
        titled = session.suggest(inputs)
    elif (reply := _ask(branch, form)).exchanges:
        titled, answers = _from_model(reply.message, branch, form)
    else:  # every file is excluded
        titled = _title_by_rules(branch)
    if claims_a_run(first_line(titled.message)):
        titled = session.suggest(replace(inputs, options=replace(inputs.options, hint="")), DRAFT)
    notes = list(titled.notes)
    for number, text in answers.items():
        answers[number] = _without_claims(text, notes)
    if not any(answers.values()):
        own_words = "\n\n".join(filter(None, [read_hint(inputs.options.hint).text, branch.summary()]))
        text = _without_claims(own_words, notes)
        files = "" if text and branch.is_explained else f"Changed files:\n\n{file_list(inputs.change)}"
        answers[form.main] = f"{text}\n\n{files}".strip()
    elif not inputs.options.in_english:
        notes.append("claims that tests were run are found only in English: check the description for them")
    _add_facts(answers, branch, form, notes)
    body = form.filled({number: inert(text) for number, text in answers.items()})
    if len(body) > MAX_BODY_CHARS:
        raise CommitwrightError(f"the description is over the limit of {MAX_BODY_CHARS:,} characters: check --base")
    if CHECKBOX.search(body) or any(section.is_about_testing for section in form.sections):
        notes.append("the checkboxes, and what you tested, are yours to fill in")
    return PullRequest(_marked(first_line(titled.message), branch), body, titled.sure, tuple(notes))


def _has_small_model(branch: Branch) -> bool:
    settings = branch.history.session.prompt_settings("commitwright", branch.inputs.options)
    return settings.rendering != "chat" or settings.is_brief


def _ask(branch: Branch, form: Form, *, dry_run: bool = False) -> Suggestion:
    session = branch.history.session
    settings = replace(session.prompt_settings("pr", branch.inputs.options), max_tokens=chat.MAX_TOKENS)
    return session.suggest(branch.inputs, chat.method_for(form), settings, dry_run=dry_run)


def _title_by_rules(branch: Branch) -> Suggestion:
    """The hint, or else the first line of a large commit, or else the draft for the whole change."""
    session, inputs = branch.history.session, branch.inputs
    commits = sorted(branch.commits, key=lambda commit: -commit.size)
    subject = next((one.subject for one in commits if one.subject and one.size >= _TITLE_SHARE * commits[0].size), "")
    if not subject or hinted_header(inputs):
        return session.suggest(inputs, DRAFT)
    if branch.history.fault_of(subject) and (hinted := with_subject_as_hint(inputs, subject)) is not inputs:
        subject = session.suggest(hinted, DRAFT).message
    if len(branch.commits) == 1:
        return Suggestion((subject,))
    return Suggestion((subject,), notes=("the title is that of one commit, and may not cover all",), sure=False)


def _from_model(reply: str, branch: Branch, form: Form) -> tuple[Suggestion, dict[int, str]]:
    inputs, options = branch.inputs, branch.inputs.options
    shown = evidence(inputs.change, options.branch, options.hint, options.instructions, *options.existing)
    line, answers = chat.read_reply(reply, form)
    title = repair(line, inputs, shown)
    titled = Suggestion((title,)) if title else _title_by_rules(branch)
    closed = {name for trailer in branch.trailers() if _CLOSES.match(trailer) for name in references(trailer)}
    left_out: list[str] = []
    for number, text in answers.items():
        rest, dropped = without_sentences(_own_lines(text, form), partial(_oversteps, shown=shown, closed=closed))
        answers[number] = "" if _SAYS_NOTHING.fullmatch(rest) else rest
        left_out += [sentence for sentence in dropped if read_hint(sentence).text]
    names = ungrounded("\n".join([inputs.context.style.subject_of(title or ""), *answers.values()]), shown)
    names = names[:_NAMES_NOTED]
    notes = {
        f"check the description: it names {', '.join(names)}, which the branch does not show": names,
        f"left out, since only you can close a ticket or add a link: {' '.join(left_out)}": left_out,
        "the model wrote no description, so the commits' own words are used": not any(answers.values()),
    }
    return replace(titled, notes=(*titled.notes, *(note for note, applies in notes.items() if applies))), answers


def _oversteps(sentence: str, shown: str, closed: set[str]) -> bool:
    """Only the author may close a ticket or cite a new one. A bare "Fixes #22" is copied from the commits anyway."""
    if mentions_closing(re.sub(r":(?= )", "", sentence)):
        return not (read_hint(sentence).text and closed.issuperset(references(sentence)))
    names = references(without_code(sentence))
    return any(not re.search(rf"{re.escape(name.lower())}(?!\d)", shown) for name in names)


def _own_lines(text: str, form: Form) -> str:
    """Without boxes, headings and copies of the form's lines."""
    in_form = {line.strip() for line in form.filled({}).split("\n") if re.search(r"\w", line)}
    lines = [
        line
        for line, visible in zip(text.split("\n"), masked(text).split("\n"), strict=True)
        if not (
            (line.strip() in in_form and (visible.strip() or "<!--" in line))
            or CHECKBOX.match(visible)
            or re.match(r"#{1,6} ", visible)
        )
    ]
    return redact("\n".join(lines))


def _without_claims(text: str, notes: list[str]) -> str:
    rest, claims = without_sentences(text, claims_a_run)
    notes += [f"left out, since it reads like the result of a test run: {claim}" for claim in claims]
    return rest


def _add_facts(answers: dict[int, str], branch: Branch, form: Form, notes: list[str]) -> None:
    """The commits' tickets and breaking notes, and which tests were edited."""

    def add(number: int, text: str) -> None:
        answers[number] = f"{answers.get(number, '')}\n\n{text}".strip()

    for trailer in branch.trailers():
        heading = _BREAKING_HEADING if announces_breaking(trailer) else _TICKETS_HEADING
        add(form.place_for(heading), _without_claims(trailer, notes))
    tests = tuple(file for file in branch.inputs.change if file.role == "test")
    testing = [
        number
        for number, section in enumerate(form.sections)
        if section.is_about_testing and "test" in section.heading.lower()
    ]
    if tests and testing:
        add(testing[0], f"Test files that this branch changes:\n\n{file_list(tests)}")


def _marked(title: str, branch: Branch) -> str:
    """A squash merge may keep only the title, and release tools then look for the mark there."""
    style = branch.inputs.context.style
    if branch.is_breaking and style.breaking_mark and style.parse(title) and not has_breaking_mark(title):
        return CONVENTIONS[style.convention].mark_line_breaking(title)
    return title
