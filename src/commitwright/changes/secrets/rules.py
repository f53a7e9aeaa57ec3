"""The rules that find a name's value, in the order in which they are tried."""

from collections.abc import Iterator

from commitwright.changes.secrets import assignments, calls, commands, entries
from commitwright.changes.secrets.mentions import Mention
from commitwright.changes.secrets.values import Span

# The first rule that knows the form decides. A rule gives None for a form that is not its own.
_RULES = (
    calls.login,
    entries.element,
    assignments.shell_fallback,
    assignments.declaration,
    assignments.operation,
    commands.listed_flag,
    calls.argument,
    calls.method,
    calls.getter,
    calls.call,
    commands.next_word,
)
# These look further off, whatever stands next to the name.
_DISTANT_RULES = (entries.sibling_field, entries.declared_default, entries.section, assignments.value_first)


def values_of(mention: Mention) -> Iterator[Span]:
    yield from next((spans for rule in _RULES if (spans := rule(mention)) is not None), ())
    for distant_rule in _DISTANT_RULES:
        yield from distant_rule(mention)
