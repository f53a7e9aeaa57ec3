"""Subjects for documents and comments: typos, links, sections, notes and examples."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from commitwright.changes import facts
from commitwright.changes.cosmetic import only_comments, only_whitespace
from commitwright.engine.draft.definitions import Heading, definition, indent_of
from commitwright.engine.draft.edits import COMMENT, Edit, Swap
from commitwright.engine.draft.files import names
from commitwright.engine.draft.outline import Outline, Subject, is_most, label, labels, listed, placed
from commitwright.engine.draft.sentences import mentions_credential
from commitwright.patterns import lazy_regex

_MAX_SMALL_EDITS = 60
_MAX_SECTIONS = 2
_MAX_REWORDED_TOKENS = 24
_MIN_REWRITTEN_LINES = 40
_MIN_TYPO_SIMILARITY = 0.75
_MIN_RETITLED_SIMILARITY = 0.6
_FUNCTION_WORDS = "a an the it its is are be to of in on at for that this has have was were do does s all and ' , ."
_SMALL_WORDS = frozenset(_FUNCTION_WORDS.split())
_MAX_GRAMMAR_TOKENS = 2
_OPPOSITE_STARTS = r"^(?:un|in|im|non|dis|en|de|ex|re|min|max)"
_NOTE = r"(?i)\s*(?::::+ ?|> ?\[!|\.\. |!!! |/// |::|> \*\*)(note|tip|warning|info|important|caution|danger)"
_EXAMPLE = lazy_regex(r"\s*(?:```\w|\.\. code-block::)")
_DIRECTIVE = lazy_regex(r"type: ignore|noqa|pragma|eslint-|@ts-|go:build|nolint|pylint:|prettier-ignore")


def small_corrections(outline: Outline) -> Iterator[Subject]:
    """Links, typos or grammar, if the change holds nothing else."""
    edits = [edit for edit in outline.all_edits if any(map(str.strip, edit.removed + edit.added))]
    if not (edits and outline.fully_read) or sum(len(edit.added) for edit in edits) > _MAX_SMALL_EDITS:
        return
    if any(file.status != "modified" for file in outline.change):
        return
    swaps = [swap for edit in edits for swap in edit.swaps_between(edit.removed, edit.added)]
    if not swaps:
        return
    files = {edit.file.path: edit.file for edit in edits}
    where = f" in {label(edits[0].file)}" if len(files) == 1 else ""
    covers = outline.edited_only(lambda _: True)
    links = [swap for swap in swaps if _is_link(swap) and _is_text(swap.edit)]
    in_text = [swap for swap in swaps if _is_text(swap.edit) and not _is_code(swap) and swap not in links]
    typos, slips = list(filter(_is_respelling, in_text)), list(filter(_is_grammar, in_text))
    corrections = list(dict.fromkeys(typos + slips))
    if links and (len(links) == len(swaps) or 2 * len({swap.edit for swap in links}) > len(edits) > 1):
        plural = "s" * (len({swap.edit for swap in links}) > 1)
        yield from placed(f"update link{plural}", where, len(links) == len(swaps), covers)
    elif len(corrections) == len(swaps) or (typos and 2 * len(corrections) > len(swaps)):
        plural = "s" * (len({swap[:2] for swap in corrections}) > 1)
        text = f"fix typo{plural}" if typos or not plural else "fix grammar"
        yield from placed(text, where, len(corrections) == len(swaps), covers)


def _is_text(edit: Edit) -> bool:
    lines = edit.old + edit.new
    return (
        edit.form == "prose"
        or _keeps_code(edit)
        or all(map(_reads_as_sentence, lines))
        or all(facts.titles([line]) for line in lines)
    )


def _reads_as_sentence(line: str) -> bool:
    """As a line of a docstring does."""
    return re.fullmatch(r"""\s*(?:"{3})?(?:[\w`',.:-]+ ){4}[^=(){};]*""", line) is not None


def _is_code(swap: Swap) -> bool:
    """A word in a code span, a path or a block of code is a name, and a similar name is no respelling."""
    return swap.before.count("`") % 2 == 1 or "/" in swap.before[-1:] + swap.after[:2] or _in_code_block(swap.edit)


def _in_code_block(edit: Edit) -> bool:
    if edit.file.path.endswith(".rst"):
        return all(re.match(r" {4}[^`]*(?:\w\(|=|import )[^`]*$", line) for line in edit.old + edit.new)
    fences = [line.strip() for line in edit.above if line.lstrip().startswith("```")]
    return bool(fences and fences[-1].strip("`")) and not any("```" in line for line in edit.added)


def _is_link(swap: Swap) -> bool:
    if swap.old and swap.new and all(token.startswith("http") for token in swap.old + swap.new):
        return True
    return bool(re.search(r"\]\([^)]*$", "".join(swap.before)) and ")" in swap.after and ")" not in swap.new)


def _is_respelling(swap: Swap) -> bool:
    old, new = ("".join(side).lower().replace("-", "").replace("'", "") for side in swap[:2])
    if not (old.isalpha() and new.isalpha()):
        return False
    if old != new and {old, re.sub(_OPPOSITE_STARTS, "", old)} & {new, re.sub(_OPPOSITE_STARTS, "", new)}:
        return False
    return sorted(old) == sorted(new) or SequenceMatcher(None, old, new).ratio() >= _MIN_TYPO_SIMILARITY


def _is_grammar(swap: Swap) -> bool:
    tokens = swap.old + swap.new
    doubled = not swap.new and swap.old in (swap.before[-1:], swap.after[:1])
    return doubled or (len(tokens) <= _MAX_GRAMMAR_TOKENS and _SMALL_WORDS.issuperset(map(str.lower, tokens)))


def _keeps_code(edit: Edit) -> bool:
    before, after = (
        [edit.without_trailing_comment(line) for line in lines if line.strip() and not COMMENT.match(line)]
        for lines in (edit.removed, edit.added)
    )
    return before == after


def comments_alone(outline: Outline) -> list[Subject]:
    """Empty unless comments are all that changed, apart from documents. None of these suggests that code changed."""
    edits = [
        edit for edit in outline.all_edits if edit.form != "prose" and any(map(str.strip, edit.removed + edit.added))
    ]
    if not (edits and outline.fully_read and all(map(_keeps_code, edits))):
        return []
    files = list({edit.file.path: edit.file for edit in edits}.values())
    trailing = {edit.file.path for edit in edits if edit.old and edit.removed != edit.added}
    directed = {edit.file.path for edit in edits if any(map(_DIRECTIVE.search, edit.removed + edit.added))}
    if not all(file.path in trailing | directed or only_comments(file) or only_whitespace(file) for file in files):
        return []
    old, new = ("\n".join(line for edit in edits for line in getattr(edit, side)) for side in ("removed", "added"))
    has_old, has_new = (re.search(r"[#/*<]|--", side) is not None for side in (old, new))
    verb = "update" if has_old == has_new else "add" if has_new else "remove"
    covers = outline.edited_only(lambda edit: edit.form != "prose")
    if directive := _DIRECTIVE.search(old + new):
        return placed(
            f"{verb} {outline.code(directive[0].rstrip('-:'))} comment",
            outline.where(edits, "from" if verb == "remove" else "in"),
            len(edits) == 1,
            covers,
        )
    in_documents = sum(edit.size for edit in outline.all_edits if edit.form == "prose")
    sure = in_documents <= (old + new).count("\n") + 2
    found = []
    documented = dict.fromkeys(map(_documented, edits))
    if has_new and "" not in documented and len(documented) <= _MAX_SECTIONS:
        found.append(Subject(f"{verb} docs for {listed(map(outline.code, documented))}", sure, covers))
    noun = "comment" if len(edits) == 1 else "comments"
    where = outline.where(edits, "from" if verb == "remove" else "in") or f" in {names(files)}"
    return found + placed(f"{verb} {noun}", where, sure and len(files) <= _MAX_SECTIONS, covers)


def _documented(edit: Edit) -> str:
    """The definition or property that stands right below an edited comment."""
    below = next((line for line in edit.below if not COMMENT.match(line) and not re.match(r"\s*(?:@|#\[)", line)), "")
    if edit.form != "code" or edit.old:
        return ""
    if found := definition(below):
        return found.name if found.kind != "constant" or below.startswith(("export", "pub")) else ""
    is_doc = any(line.lstrip().startswith(("*", "/**")) for line in edit.added)
    return key[1] if is_doc and (key := re.match(r"\s*(\w+)\??: ", below)) else ""


def documents(outline: Outline) -> Iterator[Subject]:
    """These quote headings and the texts of links."""
    return (subject for subject in _of_documents(outline) if not mentions_credential(subject.text))


def _of_documents(outline: Outline) -> Iterator[Subject]:
    if outline.form != "prose" or not outline.edits:
        return
    edits = [edit for edit in outline.edits if edit.form == "prose"]
    added, removed = (sum(len(getattr(edit, side)) for edit in edits) for side in ("new", "old"))
    yield from _sections(outline, edits, added, removed)
    page, one_page = label(outline.main_files[0]), len(outline.main_files) == 1
    if not (one_page or is_most(sum(edit.size for edit in edits if label(edit.file) == page), outline.size)):
        yield Subject(f"update {labels(outline.main_files)}")
        if name := _mentioned(outline, edits):
            yield Subject(f"update docs on {name}")
        return
    sure = outline.focused and one_page
    in_one_section = len({edit.section for edit in edits}) == 1 and not any(edit.new_headings for edit in edits)
    section = f"{_title(edits[0].section)} section" if in_one_section and edits[0].section else ""
    targets = [f"{section} of {page}", section, page] if section else [page]
    lines, name = [line for edit in edits for line in edit.new], _mentioned(outline, edits)
    if not removed:
        note = next((found[1].lower() for line in lines if (found := re.match(_NOTE, line))), "")
        noun = note.replace("info", "note") if note in ("tip", "warning", "info") else "note" if note else ""
        noun = noun or ("example" if any(map(_EXAMPLE.match, lines)) else "")
        if noun and name and name.strip("`") not in page:
            yield Subject(f"add {noun} on {name} to {page}", sure)
        if noun:
            yield from (Subject(f"add {noun} to {target}", sure) for target in targets)
    if entry := _list_entry(edits):
        yield Subject(f"add {entry} to {page}" if added else f"remove {entry} from {page}", sure)
    if all(map(_in_code_block, edits)):
        yield from (Subject(f"update example{'s' * (len(edits) > 1)} in {target}", sure) for target in targets)
    if name and added >= removed and added < _MIN_REWRITTEN_LINES:
        yield from placed(f"mention {name}", f" in {page}", sure and len(edits) == added == 1)
    if min(added, removed) >= _MIN_REWRITTEN_LINES:
        yield Subject(f"rework {page}", sure)
    tokens = [token for swap in outline.swaps for token in swap.old + swap.new]
    only_words = 0 < len(tokens) <= _MAX_REWORDED_TOKENS and all(
        re.fullmatch(r"[^\W\d]+|[,.'-]", token) for token in tokens
    )
    if only_words and added and removed and not any(map(_is_code, outline.swaps)):
        yield from (
            Subject(f"reword {target}" if target != page else f"update wording in {page}", sure) for target in targets
        )
    verb = "remove text from" if not added else "expand" if added > 3 * removed else "update"
    yield from (Subject(f"{verb} {target}") for target in targets)


def _list_entry(edits: list[Edit]) -> str:
    """The text of the link that opens a list's item, if that item is all that was added or removed."""
    first, *rest = [line for edit in edits for line in edit.old + edit.new]
    link = re.match(r"\s*[-*] \**\[([^\]]+)\]\(", first)
    return facts.plain(link[1]) if link and all(indent_of(line) > indent_of(first) for line in rest) else ""


def _sections(outline: Outline, edits: list[Edit], added: int, removed: int) -> Iterator[Subject]:
    old = [heading for edit in edits for heading in edit.old_headings]
    new = [heading for edit in edits for heading in edit.new_headings]
    gone, fresh = _outermost(old, new), _outermost(new, old)
    if len(gone) == len(fresh) == 1 and outline.size <= 2 * _MAX_SECTIONS:
        yield Subject(f"rename {_title(gone[0])} section to {_title(fresh[0])}", outline.focused)
    if any(
        SequenceMatcher(None, one, other).ratio() >= _MIN_RETITLED_SIMILARITY
        for one in gone[:_MAX_SMALL_EDITS]
        for other in fresh[:_MAX_SECTIONS]
    ):
        if len(gone) == len(fresh) == 1:
            yield Subject(f"rework {_title(fresh[0])} section")
        return
    for verb, preposition, titles, side, lines in (
        ("add", "to", fresh, "new", added),
        ("remove", "from", gone, "old", removed),
    ):
        holding = [edit for edit in edits if getattr(edit, f"{side}_headings")]
        if not 0 < len(titles) <= _MAX_SECTIONS or not is_most(lines, added + removed):
            continue
        sure = outline.focused and 2 * sum(edit.size for edit in holding) > outline.size
        if verb == "add" and all(re.fullmatch(r"`[^`]+`|\w*[a-z][A-Z_.][\w.]*", title) for title in titles):
            yield Subject(f"document {listed(titles)}", sure)
        if all(edit.file.status == "modified" for edit in holding):
            text = f"{verb} {listed(map(_title, titles))} section{'s' * (len(titles) > 1)}"
            yield from placed(text, outline.where(holding, preposition), sure)


def _outermost(headings: list[Heading], others: list[Heading]) -> list[str]:
    own = [heading for heading in headings if heading.title not in {other.title for other in others}]
    top = min((heading.level for heading in own), default=0)
    return list(dict.fromkeys(heading.title for heading in own if heading.level == top))


def _title(text: str) -> str:
    return f'"{text}"' if " " in text and '"' not in text else text


def _mentioned(outline: Outline, edits: list[Edit]) -> str:
    """The code span that the new text has most often and the old text lacks, unless there are many such."""
    old = "\n".join(line for edit in edits for line in edit.old)
    spans = (span for edit in edits for line in edit.new for span in re.findall(r"`([-@\w][\w./()-]{2,40})`", line))
    counts = Counter(span for span in spans if span not in old and outline.quotable(span))
    best = counts.most_common(1)
    return outline.code(best[0][0]) if best and 2 * best[0][1] >= counts.total() else ""
