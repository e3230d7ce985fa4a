"""HTML tags and entities in a text that may also hold `a < b`, `<注意>` or `(>_<)`.

An HTML parser would take those for broken markup and drop real text, and gives no offsets.
"""

import re
from collections.abc import Iterator

from janlp.text.offsets import Edit, apply_edits
from janlp.text.patterns import compiled

_LINE_TAGS = (
    "address|article|aside|blockquote|body|br|caption|center|dd|details|dialog|div|dl|dt|fieldset"
    "|figcaption|figure|footer|form|h[1-6]|head|header|hgroup|hr|html|legend|li|main|marquee|menu"
    "|nav|noscript|ol|optgroup|option|p|pre|section|summary|table|tbody|tfoot|thead|title|tr|ul"
)
_GAP_TAGS = (
    "area|audio|base|button|canvas|col|colgroup|embed|frame|frameset|iframe|img|input|label|link"
    "|map|meta|object|param|picture|q|script|select|source|style|sup|svg|td|textarea|th|track|video"
)
_INLINE_TAGS = (
    "a|abbr|acronym|b|bdi|bdo|big|blink|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|rb|rp"
    "|rt|rtc|ruby|s|samp|small|span|strike|strong|sub|time|tt|u|var|wbr"
)
_KNOWN_TAG = f"({_LINE_TAGS})|({_GAP_TAGS})|({_INLINE_TAGS})"
_FLAGS = (
    "allowfullscreen|amp|async|autofocus|autoplay|border|checked|compact|controls|defer|disabled"
    r"|download|hidden|itemscope|loop|multiple|muted|noshade|nowrap|open|readonly|required"
    r"|reversed|selected|[a-z]++-[a-z0-9\-]++"
)
_NAME = r"[a-z][a-z0-9_]*+(?:[:\-][a-z0-9_]++)*+"
_MARKUP = (
    rf"(?ai)<(?:(?P<closing>/?)(?P<name>{_NAME})(?:[\s　]++(?:{_FLAGS})(?=[\s/>]))*+"
    # Bare words are no attributes, or `a<b and c>d` would be a tag.
    rf"""(?:[\s　]*+/?>|(?P<attributes>[\s　]++{_NAME}\s*+=(?!=))"""
    r"""(?:(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>|[^<>]*+>))"""
    r"|(?P<comment>!--)|(?P<data>!\[CDATA\[)|(?:!doctype|\?xml|!\[(?:end)?if)[^<>]*+>)|(?P<end>\]\]>)"
    # Some programs write an emoji as the two halves of its UTF-16 form.
    r"|&(?P<entity>#(?:5[56][0-9]{3};&#5[67][0-9]{3}|xd[89ab][0-9a-f]{2};&#xd[c-f][0-9a-f]{2});"
    r"|#[0-9]{1,8};|#x[0-9a-f]{1,8};|[a-z][a-z0-9]{1,31};)"
)
# Where the parts that a browser does not show as running text end. </rt> is optional.
_HIDDEN_UNTIL = {
    "!--": "-->",
    "script": r"(?i)</script\s*+>",
    "style": r"(?i)</style\s*+>",
    "rt": r"(?i)</rt\s*+>|(?=</ruby|<r[btp]\b)",
    "rp": r"(?i)</rp\s*+>|(?=</ruby|<r[btp]\b)",
}
_FORMATTING = rf"(?ai)(?:</?(?:{_LINE_TAGS}|{_INLINE_TAGS}|sup|td|th)\b[^<>]*+>)++"
_GAPS = ("", " ", "\n")
_INLINE, _GAP, _LINE = range(3)


def html_edits(text: str) -> tuple[list[Edit], list[Edit]]:
    """Return the runs of tags, each with the gap that it stands for, and the decoded entities."""
    tags: list[Edit] = []
    entities: list[Edit] = []
    if "<" not in text and "&" not in text:
        return tags, entities
    closed = ""
    for match, end in _markup(text):
        start = match.start()
        if match["entity"]:
            if (decoded := _decoded(match["entity"])) is not None:
                entities.append((start, end, decoded))
            continue
        name = (match["name"] or "").lower()
        gap = _gap(name, text[start - 1 : start], text[end : end + 1])
        if tags and tags[-1][1] == start:
            # <a>猫</a><a>犬</a> are two items, whereas ruby is given to a word piece by piece.
            if name == closed and not match["closing"] and name not in ("ruby", "rb", "font"):
                gap = max(gap, _GAP)
            start, _, before = tags.pop()
            gap = max(gap, _GAPS.index(before))
        tags.append((start, end, _GAPS[gap]))
        closed = name if match["closing"] else ""
    for index in (0, -1) if tags else ():
        start, end, _ = tags[index]
        if start == 0 or end == len(text):
            tags[index] = start, end, ""
    return tags, entities


def without_formatting(text: str) -> str:
    """Return `text` as a browser would show it, but keep markup that is more than formatting.

    >>> without_formatting("<b>部屋</b>が狭い&hellip;<script>x</script>")
    '部屋が狭い…<script>x</script>'
    """
    tags, entities = html_edits(text)
    formatting = [tag for tag in tags if compiled(_FORMATTING).fullmatch(text, *tag[:2])]
    return apply_edits(text, sorted(formatting + entities)).text if tags or entities else text


def _markup(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield each piece of markup, and its end, which lies past any content that it hides."""
    search = compiled(_MARKUP).search
    closers: set[str] | None = None
    hidden_until = dict(_HIDDEN_UNTIL)
    position = 0
    in_data = False
    while match := search(text, position):
        position = match.end()
        if match["end"] and not in_data:
            continue
        in_data = bool(match["data"]) or (in_data and not match["end"])
        name = match["name"]
        if name and not (match["attributes"] or match["closing"]) and _may_be_text(name):
            if closers is None:
                closers = set(compiled(rf"(?ai)</({_NAME})\s*+>").findall(text.lower()))
            if name.lower() not in closers and not match[0].endswith("/>"):
                continue
        opener = match["comment"] or (name.lower() if name and not match["closing"] else "")
        if opener in hidden_until and not match[0].endswith("/>"):
            if until := compiled(hidden_until[opener]).search(text, position):
                position = until.end()
            else:
                del hidden_until[opener]  # no later one ends either
        if not match["comment"] or position > match.end():
            yield match, position


def _may_be_text(name: str) -> bool:
    """Tell `<Enter>`, `List<String>` and `プラン<A>`, which are tags only if they are closed."""
    return name in ("A", "B", "I", "Q", "S", "U") or not compiled(_KNOWN_TAG).fullmatch(
        name.lower()
    )


def _gap(name: str, before: str, after: str) -> int:
    if not name:
        return _INLINE
    known = compiled(_KNOWN_TAG).fullmatch(name)
    if not known or known[2]:
        return _GAP
    if known[1]:
        return _LINE
    # A link's text is often a URL, which would swallow the letters after it.
    if name == "a" and (before + after).isascii() and after.isalnum():
        return _GAP
    return _GAP if name == "sub" and (before + after).isdigit() else _INLINE


def _decoded(entity: str) -> str | None:
    import html
    from html.entities import html5

    if not entity.startswith("#"):
        return html5.get(entity)
    if "&" in entity:
        codes = (int(f"0{n}", 16) if n[0] in "xX" else int(n) for n in entity[1:-1].split(";&#"))
        units = b"".join(code.to_bytes(2, "big") for code in codes)
        return units.decode("utf-16-be", "replace")
    return html.unescape(f"&{entity}") or " "
