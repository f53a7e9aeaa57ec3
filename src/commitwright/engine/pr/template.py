"""A pull request template as a form. Text is only ever inserted into it, so no model can change one of its lines."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from commitwright.engine.pr.markdown import CHECKBOX, TICKED_BOX, masked

_HEADING = re.compile(r"(?m)^ {0,3}(?:#{1,6} +\S.*|\*\*[^*\n]+\*\*.*|[^\s>*-].*\n(?:={3,}|-{3,}) *)$")
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*\n(?:.*\n)*?---(?:\n|\Z)")
_FOOT = re.compile(r"(?m)^(?:-{3,} *$|/[a-z_]+\b)")  # a rule, or one of GitLab's quick actions
_TESTING = re.compile(r"(?i)\b(?:test|verif|validat|qa\b|screenshot|evidence|proof)")
_CHOICE = re.compile(r"(?i)check ?list|\b(?:types?|kinds?)\b|breaking|user-facing")
_DESCRIPTION = (
    re.compile(r"(?i)descri|summary|overview|\bwhat (?:does|did|this|changed|has)|new behaviou?r|\bwhat\W*$"),
    re.compile(r"(?i)\bchanges\b|solution|purpose|\babout\b"),
)


@dataclass(frozen=True)
class Section:
    heading: str
    before: str
    after: str
    """The section's text on either side of the place for an answer."""
    has_boxes: bool = False

    @property
    def is_about_testing(self) -> bool:
        return not self.has_boxes and _TESTING.search(self.heading) is not None


@dataclass(frozen=True)
class Form:
    sections: tuple[Section, ...]
    """The first holds whatever is above the first heading."""

    @property
    def main(self) -> int:
        """The section that describes the change."""
        candidates = [
            (number, section.heading)
            for number, section in enumerate(self.sections)
            if not (_TESTING.search(section.heading) or _CHOICE.search(section.heading))
        ]
        return next((number for form in _DESCRIPTION for number, heading in candidates if form.search(heading)), 0)

    @property
    def open(self) -> list[int]:
        """The sections that can be answered from a diff. Checklists and testing are for the author."""
        return [
            number
            for number, section in enumerate(self.sections)
            if number == self.main or (section.heading and not (section.has_boxes or section.is_about_testing))
        ]

    def place_for(self, heading: re.Pattern[str]) -> int:
        """The first open section with such a heading, or else the main one."""
        return next((number for number in self.open if heading.search(self.sections[number].heading)), self.main)

    def filled(self, answers: Mapping[int, str]) -> str:
        parts = (
            part.strip("\n")
            for number, section in enumerate(self.sections)
            for part in (section.before, answers.get(number, ""), section.after)
        )
        return "\n\n".join(filter(str.strip, parts))


def read_form(template: str) -> Form:
    """Boxes that the template itself has ticked are cleared. Its front matter is left out, as `gh` leaves it out."""
    text = _FRONT_MATTER.sub("", template)
    visible = masked(text)
    while box := TICKED_BOX.search(visible):
        text, visible = (f"{one[: box.end(1)]}[ ]{one[box.end() :]}" for one in (text, visible))
    headings = list(_HEADING.finditer(visible))
    ends = [*(heading.start() for heading in headings), len(text)]
    sections = [Section("", "", text[: ends[0]])]
    for heading, end in zip(headings, ends[1:], strict=True):
        box, foot = (form.search(visible, heading.end(), end) for form in (CHECKBOX, _FOOT))
        place = min([end, *(found.start() for found in (box, foot) if found)])
        title = heading[0].partition("\n")[0].strip("#* ")
        sections.append(Section(title, text[heading.start() : place], text[place:end], box is not None))
    return Form(tuple(sections))
