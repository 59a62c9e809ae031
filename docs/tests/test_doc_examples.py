import click
import pytest

from vcspec.cli import COMMANDS, main

from .examples import ROOT, WrongExample, blocks, check_page, parse_commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = [
    pytest.param(
        page,
        needs,
        id="-".join(filter(None, [page.stem, needs])),
        marks=[getattr(pytest.mark, needs)] if needs else [],
    )
    for page in PAGES
    for needs in dict.fromkeys(block.needs for block in blocks(page))
]


@pytest.mark.parametrize(("page", "needs"), EXAMPLES)
def test_the_examples_do_what_the_page_says(page, needs, tmp_path):
    check_page(page, tmp_path, needs)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_in_its_help_that_it_would_take(name):
    text = main.get_command(click.Context(main), name).help
    examples = [line for line in text.partition("Example")[2].splitlines() if "vcspec " in line]
    assert any(f"vcspec {name}" in example for example in examples)
    for example in examples:
        parse_commands(example)


CASE = "title: t\ncovers: [MINE-1]\nsteps: [{add: a}, {expect: {parked: [a]}}]"


@pytest.mark.parametrize(
    ("language", "body", "complaint"),
    [
        ("console", "$ echo one\ntwo", "prints something else"),
        ("console", "$ seq 3\n1\n...\n2", "prints something else"),
        ("console", "$ false | cat", "exits 1, not 0"),
        ("console", "$ true\n$ echo $?\n1", "exits 0, not 1"),
        ("console", "vcspec run", "starts with"),
        ("sh", "vcspec rum", "no command 'rum'"),
        ("sh", "cat x | vcspec explain --then 1", "No such option"),
        ("sh", "tox -e verify -- --target minikube", "no target 'minikube'"),
        ("sh", "tox -e dox", "no environment 'dox'"),
        ("yaml", CASE, "exits 1, not 0"),
        ("yaml", f"# unused.yaml\n{CASE}", "no later example uses"),
        ("python", "print(1)", "nothing checks this block"),
    ],
)
def test_a_wrong_example_fails(tmp_path, language, body, complaint):
    (page := tmp_path / "page.md").write_text(f"# Page\n\n```{language}\n{body}\n```\n")
    with pytest.raises(WrongExample, match=f"page.md:3: .*{complaint}"):
        check_page(page, tmp_path)


def test_an_excerpt_that_its_file_does_not_have_fails(tmp_path):
    (page := tmp_path / "page.md").write_text("<!-- from: tox.ini -->\n```ini\n[nox]\n```\n")
    with pytest.raises(WrongExample, match=r"not in tox\.ini"):
        check_page(page, tmp_path)
