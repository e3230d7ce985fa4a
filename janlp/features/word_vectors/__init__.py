"""Word vectors: training, reading, querying, and turning texts into vectors."""
