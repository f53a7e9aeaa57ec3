"""NNGen: the message of the most similar earlier diff."""
