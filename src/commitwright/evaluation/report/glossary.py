"""What each system and each score is, for a reader who has only the page."""

IMPORTED = "imported"
"""Stands for the method of a system whose messages were written elsewhere."""

_METHODS = {
    "floor": "A predicted type and scope, then the word “update”. It shows what saying nothing scores.",
    "nngen": "Copies the message of the earlier commit whose diff is most alike. It uses no model.",
    "zero_shot": "A model sees the diff, and no example.",
    "zero_shot_format": "A model sees the diff and is told the format of the first line, but gets no example.",
    "rag": "A model sees the diff and one similar commit as an example.",
    "arc_pr": "A classifier predicts the type. A model sees the diff, that type and a similar commit of that type.",
    "arc_pr_golden": "Like arc_pr, but it is told the true type. So it is an upper bound, and has no rank.",
    "race": "A trained T5 network reads the diff and the message of a similar commit.",
    "eri_zero_shot": "A model sees the diff in ERICommitter's prompt, with no example.",
    "eri_fixed": "A model sees the diff in ERICommitter's prompt, always with the same example.",
    "eri_lexical": "ERICommitter: a model sees the diff, and good messages of commits that share its words.",
    "eri_semantic": "ERICommitter: a model sees the diff, and good messages of commits that an encoder finds alike.",
    "recent": "A model sees the diff and the last ten subjects, as in other tools.",
    "draft": "Commitwright without a model: rules write the message from the diff and the history.",
    "commitwright": "Commitwright with a model, which sees the diff, the project's style and related earlier messages.",
    "commitwright_tuned": "Commitwright with a local model that was tuned on earlier commits.",
    IMPORTED: "Messages that were written elsewhere, and imported to be scored.",
}

SCORES = {
    "subject_rouge_l": "The words that the first line shares with the real one, in order, without the type and scope.",
    "bleu": "The runs of one to four words that the real first line has too, with a penalty for being short.",
    "b_norm": "BLEU for each message by itself, in lower case and smoothed, then averaged.",
    "rouge_l": "The words that the first line shares with the real one, in order, with the type and scope.",
    "meteor": "Shared words, where stems and synonyms count too, with a penalty for scattered matches.",
    "log_mnext": "A METEOR for commit messages, in which a stem or a synonym counts less than the same word.",
    "message_rouge_l": "ROUGE-L of the first line and the body together.",
    "type_accuracy": "The share of messages with the author's type, such as fix.",
    "prefix_accuracy": "The share with both the author's type and scope, such as fix(parser).",
    "body_accuracy": "The share that have a body exactly when the real message has one.",
    "match_accuracy": "The share of the examples shown to the system that have the author's type.",
    "grounded": "The share that name no identifier, path, version or ticket which the change lacks.",
}


def described(system: str, method: str) -> str:
    if method not in _METHODS:
        return "A system that was added to this run. The project's params.yaml defines it."
    variant = f"This is {method} with settings of its own. " if method not in (system, IMPORTED) else ""
    return variant + _METHODS[method]
