"""The janlp command: options and messages only."""
