"""Finds the sentences which say that something was run, tried or found to work. We have run nothing."""

import re
from collections.abc import Callable

from commitwright.engine.pr.markdown import CODE_BLOCK

_CHECKS = (
    r"(?:tests?|specs?|suites?|testing|ci|pipelines?|builds?|lint\w*|type[ -]?check\w*|(?:all|the|these) checks"
    r"|benchmarks?|e2e|pytest|tox|jest|vitest|mypy|ruff|eslint|tsc|clippy|make check|everything)"
)
_DONE = r"(?:verified|confirmed|validated|checked|ran|re-?ran|executed|tried|reproduced|exercised|benchmarked|measured)"
_WENT_WELL = (
    r"(?:(?!(?<=is )passed)pass(?:e[sd]|ing)?(?! (?:an?|the|it|its|their|to|into|through)\b| `)"
    r"|green|succeed(?:s|ed)?|successful(?:ly)?"
    r"|cleanly|(?:is|are|was|were|been) (?:clean|ok|fine|run|executed|done|performed)|ran"
    r"|without (?:errors?|failures?|warnings?)|no (?:errors|failures|issues))"
)
_WITHIN_SENTENCE = r"[^;]{0,80}?"
_CLAIM = re.compile(
    "|".join(
        (
            r"(?<!not )(?<!be )\b(?:re)?tested\b",
            rf"^\W*(?:\w+: )?(?:(?:also|\w+ly) )?{_DONE}\b",
            rf"\b(?:i|we)(?:['\u2019]ve| have| had| also| \w+ly)* (?:{_DONE}|run|built)\b",
            rf"\b(?:has|have) been (?:\w+ly )?(?:{_DONE}|run)\b",
            rf"\b(?:{_DONE}|passes|works|built) (?:\w+ )?(?:locally|manually|by hand|by running|to work|on my)\b",
            r"\b(?:manually|locally|successfully|and|was|were) (?:verified|confirmed|ran)\b",
            rf"\b{_DONE} (?:with|by|using|via|against|in|through) {_WITHIN_SENTENCE}\b{_CHECKS}\b",
            rf"\b{_CHECKS}\b{_WITHIN_SENTENCE}\b{_WENT_WELL}\b",
            rf"\b(?:passe[sd]|passing all|green) (?:(?:all|the|existing|every|full|unit) )*{_CHECKS}\b",
            rf"\b{_CHECKS}\W*: *(?:ok|done|clean|yes)\W*$|^\W*(?:test plan|manual test\w*)\b",
            r"\b\d+(?:/\d+)? (?:passed|passing)\b|\b(?:no|0|zero) (?:regressions?|(?:test )?failures)\b",
            r"\bwork(?:s|ed|ing) (?:as (?:expected|intended)|fine|for me)\b",
        )
    ),
    re.I,
)
_AIM = re.compile(r"(?i)\b(?:make|let|get) (?:\S+ ){1,4}(?:to )?pass\b")
_ITEM_START = r"[ \t]*(?:[-*+]|\d+[.)]) "
_BLOCK_END = re.compile(rf"(\n\s*\n|\n(?={_ITEM_START}|[ \t]*(?:[|#>]|[\w-]+: )))")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(\s+)")


def claims_a_run(sentence: str) -> bool:
    return _CLAIM.search(_AIM.sub("", " ".join(sentence.split()))) is not None


def without_sentences(text: str, is_unwanted: Callable[[str], bool]) -> tuple[str, list[str]]:
    """The rest of the text, and what was taken out. A code block stays or goes whole, like one sentence."""
    kept, dropped, position = "", [], 0

    def stays(sentence: str) -> bool:
        if unwanted := is_unwanted(sentence):
            dropped.append(" ".join(sentence.split()))
        return not unwanted

    for code in CODE_BLOCK.finditer(text):
        if before := _prose(text[position : code.start()], stays):
            kept += f"{before}\n\n"
        if stays(code[0]):
            kept += f"{code[0]}\n\n"
        position = code.end()
    return (kept + _prose(text[position:], stays)).rstrip("\n"), dropped


def _prose(text: str, stays: Callable[[str], bool]) -> str:
    kept, parts = "", _BLOCK_END.split(text.strip("\n"))
    for block, gap in zip(parts[::2], [*parts[1::2], ""], strict=True):
        marker = found[0] if (found := re.match(rf"{_ITEM_START}|[ \t]+", block)) else ""
        pieces = _SENTENCE_END.split(block.removeprefix(marker))
        sentences = zip(pieces[::2], [*pieces[1::2], ""], strict=True)
        rest = "".join(sentence + space for sentence, space in sentences if stays(sentence))
        kept += marker + rest.rstrip() + gap if rest.strip() else "\n" * (gap.count("\n") > 1)
    return re.sub(r"\n{3,}", "\n\n", kept).strip("\n")
