"""The manual's links lead somewhere, and its tables agree with the program."""

import re
from pathlib import Path

import pytest

from rlradio.cli.main import COMMANDS
from rlradio.settings import FIELDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)(.*?)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.is_file(), link
        assert not anchor or anchor in anchors(target), link


def test_the_reference_names_every_command_and_setting():
    page = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    named = set(re.findall(r"`([\w-]+)", page))
    assert {*COMMANDS, *FIELDS} - named == {"welcomed"}
