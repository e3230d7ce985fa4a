"""MeCab, Sudachi and the compiled lattice, behind one stream of entry ids."""
