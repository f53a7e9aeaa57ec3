"""The verbs that commit subjects start with, in the forms projects write them."""

from typing import Literal

Tense = Literal["imperative", "past", "present"]

_REGULAR = """
abort accept access add address adjust align allow append apply assert assign attach avoid await bail bind block bump
cache call cancel capture catch change check clarify clean clear clone close collect combine compare compile compute
configure convert copy correct cover create debounce decode dedupe deduplicate defer define delay delete deprecate
describe detect disable disallow discard dispatch dispose document downgrade drop emit enable encode enforce ensure
escape exclude exit expand explain export expose extend extract fail fetch filter fix flush force format forward
generate guard handle hoist honor honour ignore implement import improve include increase infer inherit initialize
inject inline insert install introduce invalidate invert invoke limit link load log mark match mention merge migrate
move narrow normalize note omit open optimize parse pass pin prefer prepare preserve prevent print process propagate
provide publish raise record recover reduce refactor refresh register reject release reload remove rename render
reorder replace report require resolve respect restore restrict retain retry return reuse revert reword sanitize save
serialize serve share simplify skip sort start stop store strip support suppress switch sync test track transform
treat trigger trim truncate try tweak unify unwrap update upgrade use validate verify wait warn watch wrap
"""
_DOUBLING = frozenset(
    (
        "defer",
        "drop",
        "emit",
        "infer",
        "log",
        "omit",
        "pin",
        "prefer",
        "skip",
        "stop",
        "strip",
        "trim",
        "unwrap",
        "wrap",
    )
)
_IRREGULAR = {
    **{verb: verb for verb in ("let", "put", "read", "reset", "set", "split")},
    **{"bind": "bound", "build": "built", "catch": "caught", "do": "did", "find": "found", "get": "got"},
    **{"hide": "hid", "keep": "kept", "make": "made", "override": "overrode", "rewrite": "rewrote", "run": "ran"},
    **{"send": "sent", "show": "showed", "throw": "threw", "write": "wrote"},
}
VERBS = frozenset((*_REGULAR.split(), *_IRREGULAR))


def inflect(verb: str, tense: Tense) -> str:
    stem = f"{verb[:-1]}ie" if verb.endswith("y") and verb[-2] not in "ae" else verb
    if tense == "past":
        return _IRREGULAR.get(verb) or stem.removesuffix("e") + verb[-1] * (verb in _DOUBLING) + "ed"
    if tense == "present":
        return stem + ("es" if verb.endswith(("s", "x", "ch", "sh", "o")) else "s")
    return verb


_TENSES: tuple[Tense, ...] = ("past", "present", "imperative")
_FORMS = {inflect(verb, tense): (verb, tense) for tense in _TENSES for verb in VERBS}


def verb_of(word: str) -> tuple[str, Tense] | None:
    return _FORMS.get(word.lower())
