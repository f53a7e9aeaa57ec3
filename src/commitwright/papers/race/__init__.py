"""RACE: a trained encoder-decoder that weighs a diff against the message of a retrieved one."""
