"""The best path of MeCab and of Sudachi, found by compiled code over their own dictionary files.

What both share, in the order of its work:

- `words` holds a dictionary as arrays.
- `matrix`, `packs` and `trie` lay the costs, entries and surfaces out anew.
- `search_tables` adds user words and unknown words, and `cache` keeps what is slow to build.
- `search/` finds the cheapest path, in the arrays that `buffers` lays out.
- `parser` turns the path into entry ids.

Each engine adds a reader of its files, its rules for which words may stand where, and a parser.
`stored_words` keeps what is known of each of a dictionary's words.
`takeover` decides when an engine hands its work over, and has `janlp.builder` fill the cache.
"""
