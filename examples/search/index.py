"""Two ways to search a small SQLite FTS5 index."""

import re
import sqlite3
from functools import cache

PAGES = {
    "fares": ("Fares and season tickets", "A single crossing costs $3. Season tickets are sold for a month or a year."),
    "night": ("Night ferries", "Boats run every 40 minutes after 10 p.m. The last crossing leaves at 1:15 a.m."),
    "bikes": ("Taking a bicycle", "Bicycles travel free on all ferries, except on the Friday express."),
    "storms": ("Bad weather", "Crossings are cancelled in storms. Tickets for a cancelled crossing are refunded."),
}


@cache
def connect(tokenizer):
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE VIRTUAL TABLE pages USING fts5(id UNINDEXED, title, body, tokenize='{tokenizer}')")
    database.executemany("INSERT INTO pages VALUES (?, ?, ?)", [(name, *page) for name, page in PAGES.items()])
    return database


def search(query, tokenizer="porter"):
    any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    rows = connect(tokenizer).execute("SELECT * FROM pages WHERE pages MATCH ? ORDER BY rank", [any_word])
    return [
        {"id": id, "url": f"https://ferries.example/{id}", "title": title, "snippet": body} for id, title, body in rows
    ]
