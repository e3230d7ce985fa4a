"""Decoding, tables and atomic writes: every layer's way to a user's file."""
