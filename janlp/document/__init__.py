"""What is known of a block of texts: its words, what they negate, and its sentences."""
