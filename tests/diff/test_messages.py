"""The wording of findings, and the names of their places."""

import pytest

from pytest_webbench.diff import Comparison
from pytest_webbench.document import Document

# Two documents, then the message, the label and the size of their difference, and its message as a repair.
CASES = {
    "a lost word": (
        ("a b c d e f g h i", "a b c d f g h i"),
        ("'e' is missing from 'b c d e f g h' (paragraph 1)", "'e' lost", 1, "the unwanted 'e' is gone"),
    ),
    "a long passage": (
        ("Go.\n\nThe mill grinds rye on Fridays. Its wheel was rebuilt in oak. Yes.", "Go."),
        (
            "a passage of 13 words is missing: 'The mill grinds rye on Fridays. Its wheel was rebuilt in oak. Yes.' (paragraph 2)",
            "'The mill grinds rye on Fridays.' lost",
            13,
            "the unwanted 'The mill grinds rye on Fridays. Its wheel was rebuilt in oak. Yes.' is gone",
        ),
    ),
    "added text": (
        ("The mill grinds rye on Fridays.", "The mill grinds rye on Fridays.\n\n- Its wheel was rebuilt in oak."),
        (
            "'Its wheel was rebuilt in oak.' was added (output list item 1)",
            "'Its wheel was rebuilt in oak.' added",
            6,
            "'Its wheel was rebuilt in oak.' is back",
        ),
    ),
    "a repeat": (
        (
            "The mill grinds rye on Fridays. Its wheel was rebuilt in oak.",
            "The mill grinds rye on Fridays. Its wheel was rebuilt in oak. The mill grinds rye on Fridays.",
        ),
        (
            "'The mill grinds rye on Fridays.' is repeated in 'rebuilt in oak. The mill grinds rye on Fridays.' (output paragraph 1)",
            "'The mill grinds rye on Fridays.' repeated",
            6,
            "'The mill grinds rye on Fridays.' is back",
        ),
    ),
    "a changed word": (
        ("a b c d e f g", "a b c x e f g"),
        (
            "'b c d e f' became 'b c x e f' (paragraph 1)",
            "'d' became 'x'",
            1,
            "text mended: 'b c d e f' became 'b c x e f' (paragraph 1)",
        ),
    ),
    "a lost sign": (
        ("a b c, d e f", "a b c d e f"),
        (
            "'a b c, d e' became 'a b c d e' (paragraph 1)",
            "',' lost",
            0,
            "text mended: 'a b c, d e' became 'a b c d e' (paragraph 1)",
        ),
    ),
    "an added sign": (
        ("a b c d e f", "a b c, d e f"),
        (
            "'a b c d e' became 'a b c, d e' (paragraph 1)",
            "',' added",
            0,
            "text mended: 'a b c d e' became 'a b c, d e' (paragraph 1)",
        ),
    ),
    "look-alike letters": (
        ("the cat", "the c\u0430t"),
        (
            "'the cat' became 'the c\u0430t', with U+0430 for U+0061 (paragraph 1)",
            "'cat' became 'c\u0430t'",
            1,
            "text mended: 'the cat' became 'the c\u0430t', with U+0430 for U+0061 (paragraph 1)",
        ),
    ),
    "an invisible character": (
        ("`ab`", "`a\u200bb`"),
        (
            "'ab' became 'a\\u200bb' (paragraph 1)",
            "'ab' became 'a\\u200bb'",
            2,
            "text mended: 'ab' became 'a\\u200bb' (paragraph 1)",
        ),
    ),
    "a move to the end": (
        (
            "Its wheel was rebuilt in oak. The mill grinds rye on Fridays.",
            "The mill grinds rye on Fridays. Its wheel was rebuilt in oak.",
        ),
        (
            "'Its wheel was rebuilt in oak.' has moved from 'Its wheel was rebuilt in oak. The mill grinds' (paragraph 1); it now follows 'The mill grinds rye on Fridays.'",
            "text out of order",
            6,
            "'Its wheel was rebuilt in oak.' is back in its place",
        ),
    ),
    "a move to the start": (
        (
            "The mill grinds rye on Fridays. Its wheel was rebuilt in oak.",
            "Its wheel was rebuilt in oak. The mill grinds rye on Fridays.",
        ),
        (
            "'Its wheel was rebuilt in oak.' has moved from 'rye on Fridays. Its wheel was rebuilt in oak.' (paragraph 1); it now comes first",
            "text out of order",
            6,
            "'Its wheel was rebuilt in oak.' is back in its place",
        ),
    ),
    "a lost break": (
        (
            "The mill grinds rye on Fridays.\n\nIts wheel was rebuilt in oak.",
            "The mill grinds rye on Fridays. Its wheel was rebuilt in oak.",
        ),
        (
            "break lost: 2 paragraphs or lines run together: 'rye on Fridays. ¶ Its wheel was' became 'rye on Fridays. Its wheel was' (paragraph 2)",
            "break lost",
            1,
            "unwanted break removed: 2 paragraphs or lines run together: 'rye on Fridays. ¶ Its wheel was' became 'rye on Fridays. Its wheel was' (paragraph 2)",
        ),
    ),
    "added breaks": (
        ("a b c", "a\n\nb\n\nc"),
        (
            "break added: a paragraph is split into 3 pieces: 'a b' became 'a ¶ b' (paragraph 1)",
            "break added",
            2,
            "break restored: a paragraph is split into 3 pieces: 'a b' became 'a ¶ b' (paragraph 1)",
        ),
    ),
    "a heading": (
        ("# A\n\n## B", "# A\n\n### B"),
        (
            "heading level changed: 'B' was 2, is 3 (heading 2)",
            "heading level changed",
            1,
            "heading level mended: 'B' was 2, is 3 (heading 2)",
        ),
    ),
    "a list": (
        ("- a", "1. a"),
        (
            "list type changed: 'a' was bulleted at depth 1, is numbered at depth 1 (list item 1)",
            "list type changed",
            1,
            "list type mended: 'a' was bulleted at depth 1, is numbered at depth 1 (list item 1)",
        ),
    ),
    "a lost link": (
        ("[a](/b)", "a"),
        ("link lost: 'a' to '/b' (paragraph 1)", "link lost", 1, "unwanted link removed: 'a' to '/b' (paragraph 1)"),
    ),
    "a link's target": (
        ("[a](/b)", "[a](/c)"),
        (
            "link target changed: 'a': '/b' became '/c' (paragraph 1)",
            "link target changed",
            1,
            "link target mended: 'a': '/b' became '/c' (paragraph 1)",
        ),
    ),
    "a lost image": (
        ("a ![b](c.png)", "a"),
        (
            "image lost: 'b' at 'c.png' (paragraph 1)",
            "image lost",
            0,
            "unwanted image removed: 'b' at 'c.png' (paragraph 1)",
        ),
    ),
    "an added image": (
        ("a", "a ![](c.png)"),
        ("image added: 'c.png' (paragraph 1)", "image added", 0, "image restored: 'c.png' (paragraph 1)"),
    ),
    "indentation": (
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```"),
        (
            "code indentation changed: '  b' became 'b' (code block 1)",
            "code indentation changed",
            1,
            "code indentation mended: '  b' became 'b' (code block 1)",
        ),
    ),
    "lost code": (
        ("```\nrye()\noat\n```", "```\noat\n```"),
        ("code: 'rye()' is missing (code block 1)", "code lost", 1, "unwanted code removed: 'rye()'"),
    ),
    "a formula": (
        ("so $x^2$ is", "so x^2 is"),
        (
            "formula turned into text: 'so $x^2$ is' became 'so x^2 is' (paragraph 1)",
            "formula turned into text",
            2,
            "unwanted formula removed: 'so $x^2$ is' became 'so x^2 is' (paragraph 1)",
        ),
    ),
    "lost rows": (
        ("|Grain|Sacks|\n|-|-|\n|Rye|12|\n|Oat|30|\n|Spelt|7|", "|Grain|Sacks|\n|-|-|\n|Spelt|7|"),
        (
            "table row lost: 'Rye | 12' and 1 more row (table 1, row 2 'Rye')",
            "table row lost",
            4,
            "unwanted table row removed: 'Rye | 12' and 1 more row (table 1, row 2 'Rye')",
        ),
    ),
    "a cell too many": (
        (
            "|Grain|Sacks|\n|-|-|\n|Rye|12|\n|Oat|30|\n|Spelt|7|",
            "|Grain|Sacks|\n|-|-|\n|Rye|12|\n|Oat|30|\n|Spelt|7|x|",
        ),
        (
            "table cell filled: '' became 'x' (table 1, row 4 'Spelt', past the last column)",
            "table cell filled",
            1,
            "table cell restored: '' became 'x' (table 1, row 4 'Spelt', past the last column)",
        ),
    ),
    "a span": (
        ("<table><tr><td colspan=2>a<tr><td>b<td>c</table>", "<table><tr><td>a<td><tr><td>b<td>c</table>"),
        (
            "merged cell split: 'a' spanned 1 by 2 cells, and now spans 1 by 1 (table 1, row 1 'a', column 1 'a')",
            "merged cell split",
            1,
            "merged cell rightly split: 'a' spanned 1 by 2 cells, and now spans 1 by 1 (table 1, row 1 'a', column 1 'a')",
        ),
    ),
}


@pytest.mark.parametrize(("texts", "wording"), CASES.values(), ids=CASES)
def test_wording(texts, wording):
    comparison = Comparison(*map(Document, texts))
    (finding,) = comparison.findings
    repair = comparison.wording.repair(comparison.differences[0])
    assert (finding.message, finding.label, finding.words, repair) == wording
