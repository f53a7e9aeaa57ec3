"""A diff as data: parsed, redacted, compacted and mined for facts."""
