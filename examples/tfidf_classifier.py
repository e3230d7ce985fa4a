"""Train and score a TF-IDF classifier in scikit-learn.

python examples/tfidf_classifier.py                 # the model-written sample
python examples/tfidf_classifier.py CORPUS_FOLDER   # one subfolder per label
python examples/tfidf_classifier.py reviews.xlsx --column 本文 --label 評価
"""

import argparse
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import classification_report
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from janlp import Analyzer
from janlp.files import read_texts

SAMPLE = Path(__file__).parent / "data" / "reviews.csv"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", nargs="?", type=Path, default=SAMPLE)
parser.add_argument("--column")
parser.add_argument("--label")
options = parser.parse_args()
column, label = ("本文", "話題") if options.corpus == SAMPLE else ("text", "label")

texts = list(read_texts(options.corpus, column=options.column or column))
labels = list(read_texts(options.corpus, column=options.label or label))
train, test, train_labels, test_labels = train_test_split(
    texts, labels, test_size=0.2, random_state=0, stratify=labels
)

model = make_pipeline(TfidfVectorizer(analyzer=Analyzer(), sublinear_tf=True), LinearSVC())
model.fit(train, train_labels)
print(classification_report(test_labels, model.predict(test), digits=3))
