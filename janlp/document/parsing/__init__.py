"""Phrases, their heads and subjects, and named entities, by trained models.

In the order of the work: `traits` of each word, `sentences` of words, `phrases`, `heads`,
`subjects` and `names`. `syntax` holds them as the layers of a block.
"""
