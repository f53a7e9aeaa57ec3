"""The most that an author can ask for. The command needs these before it imports the engine."""

MAX_HINT_CHARS = 2000
MAX_CANDIDATES = 10
