"""A whole text in katakana.

>>> reading("お母さんは鉛筆を3本買った。")
'オカアサンハエンピツヲサンボンカッタ。'
"""

from janlp.readings.reader import spoken
from janlp.tokenizer import Tokenizer


def reading(text: str, *, tokenizer: Tokenizer | None = None) -> str:
    """Return a text in katakana, with its numbers, counters and units as they are said.

    Particles keep their spelling (は is ハ). Punctuation, white space and words that no
    dictionary can read stay as written.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) counts as an empty text.
    tokenizer : Tokenizer, optional
        The default is Sudachi in mode C, which reads long words best. Pass
        ``Tokenizer("sudachi", user_words=...)`` to give readings of your own.

    Examples
    --------
    >>> reading("4月1日に外国人が10人来た")
    'シガツツイタチニガイコクジンガジュウニンキタ'
    """
    said = spoken(text, tokenizer)
    if said.rewrite is None:
        return "".join([word.sound or word.surface for word in said.words])
    sounds, starts = [word.sound for word in said.words], list(said.starts())
    unread = [at for at, sound in enumerate(sounds) if not sound]
    spans = said.as_written([(starts[at], starts[at + 1]) for at in unread])
    for at, (start, end) in zip(unread, spans, strict=True):
        sounds[at] = said.text[start:end]
    return "".join(sounds)
