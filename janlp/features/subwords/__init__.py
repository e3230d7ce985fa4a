"""Subwords: training WordPiece and BPE, reading their files, and encoding with offsets."""
