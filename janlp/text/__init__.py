"""Characters: normalizing, offsets, cleaning and sentences."""
