"""Classification, similarity, clustering and text mining."""
