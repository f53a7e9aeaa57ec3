"""Tags and trailers are dropped from a model's message as invented, unless they come from the author."""

from commitwright.conventions.hints import read_hint
from commitwright.conventions.message import is_trailer
from commitwright.conventions.previous import tags_in
from commitwright.conventions.trailers import contains, extend_body, references
from commitwright.engine.inputs import Options


def asked_for(options: Options) -> str:
    """All that the author told the model."""
    return "\n".join([options.instructions, options.hint, options.feedback])


def with_asked_for(message: str, reply: str, options: Options) -> str:
    """Puts back those of the reply that the author asked for, and adds the trailers of the commits in a range."""
    asked, (line, _, body) = asked_for(options), message.partition("\n")
    replied_line, *replied_body = reply.split("\n")
    tags = [tag for tag in tags_in(replied_line) if tag in asked and tag not in line]
    trailers = [text.strip() for text in replied_body if is_trailer(text) and _is_in(text, asked, message)]
    if not options.previous:
        earlier = (trailer for text in options.existing for trailer in read_hint(text.partition("\n")[2]).trailers)
        trailers += [trailer for trailer in earlier if not trailer.startswith("Change-Id:")]  # it names one commit
    body = extend_body(body, [], trailers) if trailers else body.strip("\n")
    return f"{' '.join([line, *tags])}\n\n{body}".rstrip()


def _is_in(trailer: str, asked: str, message: str) -> bool:
    if cited := set(references(trailer)):
        return cited <= set(references(asked)) - set(references(message))
    return all(contains(asked, part.strip()) for part in trailer.split(":", 1))
