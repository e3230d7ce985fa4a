"""A large tagger of names, XLM-RoBERTa (MIT), whose answers the small model learns from.

It needs torch and transformers. It never sees a dev or a test split.
"""

import random
from collections.abc import Iterator, Sequence

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from examples import LABELS as CORPUS_LABELS
from examples import Example

BASE = "FacebookAI/xlm-roberta-base"
LABELS = sorted(set(CORPUS_LABELS.values()))
EPOCHS, RATE, TEXTS_A_STEP = 3, 6e-5, 16
Names = list[tuple[int, int, str]]


def _by_length(texts: Sequence[str], size: int) -> list[list[int]]:
    rows = sorted(range(len(texts)), key=lambda row: len(texts[row]) + random.random() * 4)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


class Teacher:
    """A piece's tag is 0, or 1 + 2 * its label where it opens a name, and one more inside it."""

    def __init__(self, path: str = BASE) -> None:
        random.seed(0)
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.model = AutoModelForTokenClassification.from_pretrained(
            path, num_labels=1 + 2 * len(LABELS)
        )

    def _read(self, texts: list[str]) -> tuple[dict, list[list[list[int]]]]:
        """Return the model's input, and each piece's span. A lone ▁ has an empty one."""
        pieces = self.tokenizer(
            texts, padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt"
        )
        spans = pieces.pop("offset_mapping")
        spans[pieces["input_ids"] == self.tokenizer.convert_tokens_to_ids("▁")] = 0
        return pieces, spans.tolist()

    def fit(self, examples: list[Example]) -> None:
        def tag(start: int, end: int, names: Names) -> int:
            own = (
                1 + 2 * LABELS.index(of) + (start > a)
                for a, b, of in names
                if start < b and a < end
            )
            return next(own, 0) if start < end else -100

        texts = [each.text for each in examples]
        steps = []
        for _ in range(EPOCHS):
            steps += random.sample(own := _by_length(texts, TEXTS_A_STEP), len(own))
        self.model.roberta.embeddings.requires_grad_(False)
        learning = [each for each in self.model.parameters() if each.requires_grad]
        optimizer = torch.optim.AdamW(learning, RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / 60, 1 - step / len(steps))
        )
        self.model.train()
        for rows in steps:
            pieces, spans = self._read([texts[row] for row in rows])
            both = zip(rows, spans, strict=True)
            tags = [[tag(*span, examples[row].names) for span in own] for row, own in both]
            with torch.autocast("cpu", torch.bfloat16):
                loss = self.model(**pieces, labels=torch.tensor(tags)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learning, 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    @torch.inference_mode()
    def label(self, texts: Sequence[str]) -> Iterator[tuple[int, Names, float]]:
        """Yield each text's row, its names, and how sure the least sure piece's label is."""
        model = self.model.eval().to(torch.bfloat16)
        for rows in _by_length(texts, 32):
            pieces, spans = self._read([texts[row] for row in rows])
            chances = model(**pieces).logits.float().softmax(-1)
            of_labels = torch.cat([chances[..., :1], chances[..., 1::2] + chances[..., 2::2]], -1)
            sureness, labels = (each.tolist() for each in of_labels.max(-1))
            for at, row in enumerate(rows):
                names: Names = []
                previous, least = 0, 1.0
                for place, (start, end) in enumerate(spans[at]):
                    if start == end:
                        continue
                    label, least = labels[at][place], min(least, sureness[at][place])
                    if label:
                        opens, goes_on = chances[at, place, 2 * label - 1 : 2 * label + 1]
                        if label == previous and goes_on > opens:
                            start = names.pop()[0]
                        names.append((start, end, LABELS[label - 1]))
                    previous = label
                yield row, names, least
