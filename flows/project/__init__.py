"""What flows and stages both need of the project: its parameters and the places of its files."""
