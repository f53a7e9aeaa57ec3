"""The type and the scope that the author names with `--type` and `--scope`."""

import re
from dataclasses import replace

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.engine.inputs import Options
from commitwright.errors import CommitwrightError
from commitwright.history.context import Context


def with_chosen_prefix(options: Options, context: Context) -> Options:
    """In the project's own spelling. A prefix that the project cannot have is an error."""
    if not options.type and options.scope is None:
        return options
    style, convention = context.style, CONVENTIONS[context.style.convention]
    kind, scope = options.type.strip(), options.scope and options.scope.strip()
    if convention.TYPE_IS_AREA:
        kind, scope = scope or kind, None
    elif kind and style.types and convention.HAS_PREFIX:
        kind = style.listed_type(kind) or style.listed_type(kind.lower()) or kind.lower()
        if not style.allows_type(kind):
            raise CommitwrightError(f"the type '{options.type}' is not one of {', '.join(style.types)}")
    elif re.fullmatch("[a-z]+", kind):
        kind = convention.type_for(kind, context.types[0]) or kind
    wanted = Header(kind or context.types[0], scope or "", "subject")
    written = style.parse(convention.format(wanted)) if convention.HAS_PREFIX else None
    if not written or (written.type, written.scope) != (wanted.type, wanted.scope):
        raise CommitwrightError(f"that prefix does not fit this project's first lines: {convention.PATTERN}")
    if scope is not None and not allows_scope(style, scope):
        raise CommitwrightError(
            f"the scope '{scope}' is not allowed; the project's are {', '.join(style.scopes) or style.scope_use}"
        )
    return replace(options, type=kind, scope=scope)


def apply_chosen_prefix(header: Header, options: Options) -> Header:
    if options.type and options.type != header.type:
        header = replace(header, type=options.type, emoji="")
    return header if options.scope is None else replace(header, scope=options.scope)
