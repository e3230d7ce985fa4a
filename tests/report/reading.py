"""Reading a report's page without a browser."""

import json
import re
from html import unescape


def data(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.html)[1])


def uses(choice):
    return list(zip(*[iter(choice["uses"])] * 3, strict=True))


def section(page, name):
    return re.search(f'<section id="{name}".*?</section>', page.html, re.DOTALL)[0]


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())
