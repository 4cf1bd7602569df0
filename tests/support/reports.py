"""What must hold of every report and of the terminal's ending, whatever analyses ran."""

import html
import re

JARGON = [
    "theory of mind",
    "90% interval",
    "prevalence",
    "family",
    "challenger",
    "evidence",
    "nats",
    "Bayes factor",
    "protected exceedance",
    "omnibus risk",
    "persistence",
    "prior",
    "posterior",
    "recovery",
    "LOOIC",
]


def answer_in(page):
    section = re.search(r'<section id="answer">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"</?p>", "", section)).split())


def assert_reads_well(printed, page, most_words):
    answer = answer_in(page)
    assert len(answer.split()) <= most_words
    _assert_ends_with(printed, answer)
    _assert_contents_are_the_questions(page)
    _assert_terms_are_explained(page)


def _assert_ends_with(printed, answer):
    *lines, last = printed.splitlines()
    assert last.startswith("Report: ")
    assert " ".join(" ".join(lines).split()).endswith(answer)
    results = printed.rpartition("jobs done\n")[2].splitlines()[:-1]
    assert max(len(line) for line in results if not line.startswith(("Warning:", "Note:"))) <= 100
    notes = sum(line.startswith("Note: ") for line in results)
    assert (f"and {notes} note" in answer) == (notes > 0)
    warnings = sum(line.startswith("Warning: ") for line in results)
    assert re.search(rf"There (is|are) {warnings or 'no'} warning[^.]*\.$", answer)


def _assert_contents_are_the_questions(page):
    headings = re.findall(r"<h2[^>]*>(.*?)</h2>", page)
    assert all(heading.endswith("?") for heading in headings)
    assert re.findall(r'<li><a href="#[\w-]+">(.*?)</a>', page) == headings
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(re.findall(r' id="(.*?)"', page))


def _assert_terms_are_explained(page):
    """With the folds shut, each term's first use is in the block just before its note."""
    body = re.sub(r"<(code|figcaption|nav)\b.*?</\1>|<img[^>]*>", "", page, flags=re.DOTALL)
    body = body.partition("<body>")[2]
    innermost = r"<details[^>]*>\s*<summary>([^<]*)</summary>((?!<details).)*?</details>"
    while "<details" in body:
        body, count = re.subn(innermost, r"\1", body, flags=re.DOTALL)
        assert count
    answer, rest = body.split("</section>")
    blocks = [answer, *re.split(r"</p>|</ul>|</table>", rest)]
    for term in JARGON:
        used = rf"\b{term}s?\b(?! count)"
        texts = (re.sub(r"<[^>]*>", " ", block) for block in blocks)
        places = [place for place, text in enumerate(texts) if re.search(used, text, re.I)]
        if places:
            assert f"<dfn>{term.lower()}</dfn>" in "".join(blocks[places[0] :][:2]).lower(), term
    assert not re.search(r"\b(lanes?|generators?)\b", re.sub(r"<[^>]*>", " ", body))
