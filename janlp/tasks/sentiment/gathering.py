"""Which theme each opinion belongs to, and what that theme is called."""

import numpy as np
import pandas as pd

from janlp.tasks.sentiment.categories import GENERAL, LEAST_SHARES, ONE_WAY, PRAISED, SAME_MATTER
from janlp.tasks.sentiment.judge import Judge
from janlp.tasks.sentiment.lexicon import FEELING

_MANY_SUBJECTS = 3  # From so many that one text each names, their category is the theme.
_SHORTEST_HEAD = 2
_MOST_OF_IT = 0.6


def with_themes(opinions: pd.DataFrame, judge: Judge) -> pd.DataFrame:
    """Add `kind` and `theme` to opinions with their details. Some have no theme."""
    is_praise = (opinions["polarity"] == "positive").to_numpy()
    kinds = np.where(opinions["request"], "request", np.where(is_praise, "praise", "complaint"))
    found = opinions.assign(
        kind=kinds, remark=opinions["target"].fillna("") + " " + opinions["opinion"]
    )
    # One remark has one wording and one category, whatever the rest of its sentence is.
    usual = {
        column: _first(found, ["kind", "remark"], column, [-_size(found, "remark", column)])
        for column in ("saying", "category")
    }
    found["saying"] = usual["saying"]
    found["category"] = usual["category"].where(found["target"].notna(), found["category"])
    found["group"] = found["category"].replace(SAME_MATTER)
    found["side"] = found["kind"].mask(found["group"].isin(ONE_WAY) & ~is_praise, "wanting")
    found["subject"] = _with_owners_settled(found)
    found["subject"] = _with_rare_ones_widened(found)
    is_named, found["subject"] = found["subject"] != "", _with_directions(found)
    stands = _stands_alone(found, is_named)
    is_single = ~stands & ~_is_category_a_theme(found, stands)
    found["subject"] = found["subject"].mask(is_single & ~is_named, found["remark"])
    stands |= is_single
    names = found["category"].mask(kinds == "praise", found["category"].replace(PRAISED))
    names = names.where(~stands, _names(found[stands])).astype(object)
    if judge.aspects.names or judge.ignored.names:
        names = _as_asked(found, names, judge)

    # 残念 adds nothing to the complaint that it follows.
    is_bare = (found["category"] == GENERAL) & ~is_named & (found["aspect"] == "")
    is_repeated = found.duplicated(["row", "kind", "target"])
    is_bare |= (found["sort"] == FEELING) & (found["target"].isna() | is_repeated)
    names = names.mask(is_bare & ~is_bare.groupby([found["row"], is_praise]).transform("all"))
    # Nor is a bare 時間 a name.
    names = names.mask(is_single & found["target"].isna() & ~found["sort"].isin([0, FEELING]))
    return opinions.assign(kind=kinds, saying=found["saying"], theme=names)


def _size(rows: pd.DataFrame, *by: str) -> np.ndarray:
    """Count the rows that are like each one."""
    return rows.groupby(list(by), sort=False)["row"].transform("size").to_numpy()


def _first(rows: pd.DataFrame, by: list[str], column: str, ranks: list[np.ndarray]) -> pd.Series:
    """Return `column` of the row with the lowest `ranks` among those that are like each one."""
    ordered = rows[[*by, column]].iloc[np.lexsort(ranks[::-1])]
    return ordered.groupby(by, sort=False)[column].transform("first").reindex(rows.index)


def _texts(rows: pd.DataFrame, *by: str) -> pd.Series:
    return rows.groupby(["side", "group", *by], sort=False)["row"].transform("nunique")


def _with_owners_settled(found: pd.DataFrame) -> pd.Series:
    """A bare 本数 is the buses' if half of its uses say so, and 便数 goes by the words that end as
    it does. 景色, which most use bare, is a subject itself."""
    subjects, own = found["subject"].copy(), found[found["attribute"] != ""]
    is_bare = own["subject"] == ""
    exact, alike = own["group"] + own["attribute"], own["group"] + own["attribute"].str[-1]
    owners = (
        pd.concat([own["subject"]] * 2)
        .groupby(np.append(exact, alike))
        .value_counts(normalize=True)
    )
    usual = {key: owner for key, owner in owners.index[owners >= 0.5] if owner}
    bare_share = is_bare.groupby(exact).transform("mean")
    implied = exact.mask(bare_share == 1, alike).map(usual).astype(object)
    settled = own["subject"].mask(is_bare | (bare_share > 0.5), own["attribute"])
    subjects[own.index] = settled.mask(is_bare & implied.notna(), implied)
    return subjects


def _with_rare_ones_widened(found: pd.DataFrame) -> pd.Series:
    """One text's 観光案内板 counts with the 案内板 of others."""
    is_rare = (_texts(found, "subject") == 1) & (found["subject"] != "")
    listed = found[["side", "group", "subject"]]
    common = set(listed[~is_rare].itertuples(index=False, name=None))
    subjects = found["subject"].copy()
    subjects[is_rare] = [
        next(
            (
                head
                for at in range(1, len(own) + 1 - _SHORTEST_HEAD)
                if (side, group, head := own[at:]) in common
            ),
            own,
        )
        for side, group, own in listed[is_rare].itertuples(index=False, name=None)
    ]
    return subjects


def _with_directions(found: pd.DataFrame) -> pd.Series:
    """Part too much from too little. An opinion that says neither goes with the most."""
    subject = [found["side"], found["group"], found["subject"]]
    usual = np.where(found["direction"].groupby(subject).transform("sum") > 0, 1, -1)
    is_much = found["direction"].mask(found["direction"] == 0, usual) > 0
    return found["subject"].mask(is_much, found["subject"] + "+")


def _stands_alone(found: pd.DataFrame, is_named: pd.Series) -> pd.Series:
    """Flag the rows whose subject is a theme of its own, and not just part of its category."""
    texts = _texts(found, "subject")
    share, least = texts / _texts(found), found["group"].map(LEAST_SHARES).astype(float)
    rare = found["subject"].where(is_named & (texts == 1))
    is_one_of_few = (
        rare.groupby([found["side"], found["group"]]).transform("nunique") < _MANY_SUBJECTS
    )
    return (
        is_named
        & (share > least.fillna(0))
        & ((texts > 1) | (is_one_of_few & least.isna()) | (share == 1))
    )


def _is_category_a_theme(found: pd.DataFrame, stands: pd.Series) -> pd.Series:
    """Where subjects hold much of a category, its rest is only so many single remarks."""
    rest = found["row"].where(~stands).groupby([found["side"], found["group"]]).transform("nunique")
    is_most = (rest / _texts(found) >= _MOST_OF_IT) & (found["group"] != GENERAL)
    return is_most | found["group"].isin(LEAST_SHARES)


def _names(rows: pd.DataFrame) -> pd.Series:
    """Name each subject as most people put it. A request may take the name of its complaint."""
    subject = ["side", "group", "subject"]
    ranks = [
        -_size(rows, *subject, "kind") * np.where(rows["kind"] == "complaint", 3, 1),
        -_size(rows, *subject, "kind", "opinion"),
        -_size(rows, *subject, "saying"),
        ~rows["is_clear"].to_numpy(),
        rows["saying"].str.len().to_numpy(),
    ]
    own = _first(rows, [*subject, "kind"], "saying", ranks)
    return own.where(rows["kind"] == "complaint", _first(rows, subject, "saying", ranks))


def _as_asked(found: pd.DataFrame, names: pd.Series, judge: Judge) -> pd.Series:
    """Rename by the user's aspects: a target's first, then a theme's, then a category's."""
    listed = [found["category"], names]
    for renamed in *map(judge.aspects.of, listed), found["aspect"].tolist():
        names = names.mask(np.array(renamed, object) != "", np.array(renamed, object))
    ignored = [
        *map(judge.ignored.of, (*listed, found["subject"].str.rstrip("+"), names)),
        found["ignored"].tolist(),
    ]
    return names.mask((np.array(ignored, object) != "").any(axis=0))
