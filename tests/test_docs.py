import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).parents[1]
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
TARGET = re.compile(r"""(?:\]\(|\b(?:src|href)=["']|^\[[^\]]+\]: )([^\s)"']+)""", re.MULTILINE)


def relative_links_in(page):
    addresses = map(urlsplit, TARGET.findall(CODE.sub("", page.read_text("utf-8"))))
    return [unquote(address.path) for address in addresses if address.path and not address.scheme]


def test_every_relative_link_and_picture_leads_to_a_file():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [(page, link) for page in pages for link in relative_links_in(page)]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not (page.parent / link).exists()] == []
