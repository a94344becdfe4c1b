"""The manual agrees with the product."""

import json
import re
import shlex

import click
import msgspec
import pytest

from dropfour_client.cli import dropfour
from dropfour_protocol import codec
from dropfour_protocol import messages as wire
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PROTOCOL = "".join(page.read_text() for page in PAGES if page.name.startswith("protocol"))
INDEX = (ROOT / "docs/reference/commands.md").read_text()


def commands(command=dropfour, name="dropfour"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from commands(command.get_command(context, word), f"{name} {word}")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_their_flags_exist(page):
    for line in re.findall(
        r"(?:^|`|\$ )dropfour ([a-z](?:(?!---)[^`\n|#>])*)", page.read_text(), re.MULTILINE
    ):
        command, words = dropfour, shlex.split(line.rstrip("\\"))
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
            assert command is not None, line
        flags = {"--help", *(flag for p in command.params for flag in p.opts + p.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= flags, line


def test_the_index_has_every_command_and_no_other():
    listed = re.findall(r"^\| `(dropfour(?: [a-z-]+(?=[ `]))*)", INDEX, re.MULTILINE)
    for group, row in re.findall(r"^\| `(dropfour \w+)` \|.*?: (.*)", INDEX, re.MULTILINE):
        listed += [f"{group} {word}" for word in re.findall(r"`([a-z-]+)`", row)]

    assert sorted(listed) == sorted(name for name, _ in commands())


def test_the_flags_in_the_index_belong_to_their_rows_command():
    known = dict(commands())
    for name, row in re.findall(r"^\| `(dropfour [a-z]+)[^|]*\|(.*)", INDEX, re.MULTILINE):
        flags = {flag for parameter in known[name].params for flag in parameter.opts}
        assert set(re.findall(r"`(--[a-z-]+)`", row)) <= flags, name


def test_the_index_has_every_variable_and_no_other():
    ours = r"\bDROPFOUR_[A-Z_]*[A-Z]\b"
    folders = ("protocol", "server", "bots", "client", "benchmarks")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    source = "".join(path.read_text() for path in [*files, ROOT / "docker/compose.yaml"])
    used = set(re.findall(ours, source))
    used |= {p.envvar for _, command in commands() for p in command.params if p.envvar}
    read = re.findall(r'(?:environ(?:\[|\.\w+\()|getenv\()"(\w+)"', source)

    assert set(re.findall(ours, INDEX)) == used
    assert set(read) - set(re.findall(r"`(\w+)`", INDEX)) == set()


def test_the_protocol_pages_name_every_message_field_and_error_code():
    kinds = wire.ToServer.__subclasses__() + wire.ToPlayer.__subclasses__()
    parts = [wire.Standing, wire.GameSummary, wire.GameRecord, wire.HeadToHead]
    source = "".join(path.read_text() for path in (ROOT / "server").rglob("*.py"))
    words = {kind.__struct_config__.tag for kind in kinds}
    words |= {field for kind in kinds + parts for field in kind.__struct_encode_fields__}
    words |= set(re.findall(r'\b(?:Refusal|Error)\(\s*"(\w+)",', source))

    assert words - set(re.findall(r"`(\w+)`", PROTOCOL)) == set()


def test_the_protocol_pages_example_is_valid():
    lines = re.findall(r"^(->|<-) (.*)", PROTOCOL, re.MULTILINE)

    assert len(lines) == 6
    for arrow, text in lines:
        read = codec.read_to_server if arrow == "->" else codec.read_to_player
        assert json.loads(msgspec.json.encode(read(json.loads(text)))) == json.loads(text)
