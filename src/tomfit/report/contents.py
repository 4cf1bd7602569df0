"""The report's list of contents."""

import re

from markupsafe import Markup


def headings(sections: Markup) -> list[tuple[str, Markup]]:
    """Return the anchor and the text of each main heading that has an anchor.

    >>> headings(Markup('<h2 id="who">Who?</h2><h3 id="when">When?</h3>'))
    [('who', Markup('Who?'))]
    """
    found = re.findall(r'<h2 id="([\w-]+)">(.*?)</h2>', sections)
    return [(anchor, Markup(text)) for anchor, text in found]
