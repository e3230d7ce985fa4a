"""Turn a guest survey into a page and a workbook for the client, in the current folder.

The page's first screen is the picture in docs/images/report.png.
"""

from pathlib import Path

import pandas as pd

import janlp

DATA = Path(__file__).parent / "data"

survey = pd.read_csv(DATA / "survey.csv")
survey["旅の目的"] = survey["旅の目的"].str.split(", ")  # A list is a multi-select answer.
report = janlp.report(
    survey["ご感想"],
    survey[["年代", "満足度", "旅の目的"]],
    ids=survey["ID"],
    dates=survey["回答日"],
    codes=DATA / "survey_codes.txt",
    title="ご宿泊アンケート 2024年度",
)
report.save("report.html")
report.save("report.xlsx")

print("Wrote report.html and report.xlsx")
