"""A custom extractor, metric, rule type and dataset reader."""

import csv

import pytest_webbench as wb


def strip_signature(text):
    return text.partition("\n-- \n")[0]


def length_ratio(expected, actual):
    lengths = sorted(len(document.text.split()) for document in (expected, actual))
    return lengths[0] / lengths[1] if lengths[1] else None


class MaxWords(wb.Rule):
    limit: int

    def judge(self, output):
        words = len(output.document.text.split())
        return wb.Outcome(words <= self.limit, float(words <= self.limit), f"{words} words; the limit is {self.limit}")


def read_mail(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            source = wb.Source(".txt", row["mail"].encode)
            yield wb.Case(name=row["id"], source=source, reference=wb.Reference("text", row["body"].strip))


def pytest_webbench_extractors():
    return {"strip-signature": strip_signature}


def pytest_webbench_metrics():
    return {"length_ratio": length_ratio}


def pytest_webbench_rules():
    return {"max_words": MaxWords}


def pytest_webbench_readers():
    return {"mail": wb.Reader(claims=lambda path: path.name.endswith(".mail.csv"), read=read_mail)}
