"""Comparing texts, and finding those that repeat."""

from janlp.migrations import former_name

__getattr__ = former_name  # Release 0.1.0 had its TextIndex here.
