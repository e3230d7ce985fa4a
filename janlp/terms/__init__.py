"""From entries to terms: filters, compounds, negation, synonyms and n-grams."""
