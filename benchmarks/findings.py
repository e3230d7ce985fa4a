"""What the report claims where nothing differs, and whether it finds what was planted.

The survey's groups and dates are shuffled, so that every mark, group term, map and change is false.
Then a subject is added to 2% of the answers, and to 4% of the later half or of one age band.
"""

import re
from copy import copy

import numpy as np
import pandas as pd
from corpora import SURVEY_TEXTS, argument_parser, survey
from measure import Targets
from report import RULES

import janlp
from janlp.report.differences import Differences
from janlp.report.facets import Facet
from janlp.report.timeline import Timeline

SHUFFLES, PLANTINGS = 200, 5
ATTRIBUTES = ["年代", "満足度", "回答エリア"]
CODES = dict(re.findall(r"\*(.+)\n(.+)", RULES))
PLANTED = "。コインロッカーが少ない。"


def claims_anything(findings, dates: np.ndarray, random: np.random.Generator) -> bool:
    """The texts' analysis is kept, and the rest is made as `report` makes it."""
    shuffled = copy(findings)
    rows = np.flatnonzero(findings.filled)

    def order() -> np.ndarray:
        everyone = np.arange(len(dates))
        everyone[rows] = random.permutation(rows)
        return everyone

    shuffled.attributes = [Facet(n.title, n.names, n.members[order()]) for n in findings.attributes]
    shuffled.timeline = Timeline(dates[order()], findings.filled, None, findings.words)
    found = Differences(shuffled)
    terms = (own for groups in found.group_terms.values() for own in groups.values())
    marks = (comparison.signs.any() for comparison in found.subjects)
    return bool(any(marks) or any(terms) or found.maps or found.changes[0])


def false_claims(table: pd.DataFrame, column: str, attributes: list[str], targets: Targets) -> None:
    report = janlp.report(table[column], table[attributes], dates=table["回答日"], codes=CODES)
    findings, random = report._findings, np.random.default_rng(0)
    days = findings.timeline.days
    claims = sum(claims_anything(findings, days, random) for _ in range(SHUFFLES))
    name = f"{column} by {', '.join(attributes)}, {len(table):,} rows: % of reports with a claim"
    targets.at_most(name, 100 * claims / SHUFFLES, 10, f"{claims} of {SHUFFLES}")


def planted(table: pd.DataFrame, targets: Targets) -> None:
    table = table[table["満足度の理由"] != ""]
    is_later, is_young = (
        table["回答日"] > table["回答日"].sort_values().iloc[len(table) // 2],
        table["年代"] == "30代",
    )
    in_time = in_group = 0
    for seed in range(PLANTINGS):
        lots = np.random.default_rng(seed).random(len(table))
        for is_doubled in is_later, is_young:
            texts = table["満足度の理由"] + np.where(lots < 0.02 * (1 + is_doubled), PLANTED, "")
            page = janlp.report(texts, table["年代"], dates=table["回答日"]).html
            if is_doubled is is_later:
                in_time += "不満：コインロッカー" in re.search("<h4>増加</h4>.*?<h[34]>", page)[0]
            else:
                in_group += (
                    "▲"
                    in re.search('<tr><th scope="row"><[^>]*>不満：コインロッカー.*?</tr>', page)[0]
                )
    targets.at_least("doubled in the later half: found", in_time, PLANTINGS)
    targets.at_least("doubled in one age band: found", in_group, PLANTINGS)


def main() -> None:
    table, targets = pd.DataFrame(survey(argument_parser(__doc__).parse_args().data)), Targets()
    false_claims(table, SURVEY_TEXTS[0], ATTRIBUTES[:1], targets)
    false_claims(table, SURVEY_TEXTS[1], ATTRIBUTES, targets)
    false_claims(table.sample(1000, random_state=0), SURVEY_TEXTS[2], ATTRIBUTES[:2], targets)
    planted(table, targets)
    targets.finish()


if __name__ == "__main__":
    main()
