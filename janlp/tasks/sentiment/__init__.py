"""What texts praise, complain about and ask for, from a word list and small trained models."""
