"""A text's phrases and named entities, and the tables made from them."""
