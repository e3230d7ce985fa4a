"""A user's own words, compiled for MeCab or Sudachi when they are first needed."""

from janlp.engines.user_words.build import MecabUserWords, build_for_mecab, build_for_sudachi
from janlp.engines.user_words.loading import UserWords, load_user_words

__all__ = ["MecabUserWords", "UserWords", "build_for_mecab", "build_for_sudachi", "load_user_words"]
