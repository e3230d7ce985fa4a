"""From terms to numbers: vectorizers, vocabulary, subwords and word vectors."""
