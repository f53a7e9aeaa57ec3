"""From a change and its history to a message: the prompt, the repair of a reply, and the draft."""
