"""A run as JUnit XML. Only a pass is a pass: known failures and inapplicable cases are skipped."""

from collections.abc import Iterator
from xml.etree import ElementTree

from vcspec.reports import terminal
from vcspec.runner.results import Run
from vcspec.text import one_line, printable

_TAGS = {"failed": "failure", "error": "error", "known": "skipped", "not_applicable": "skipped"}


def render(run: Run) -> str:
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name=terminal.heading(run))
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in _properties(run):
        ElementTree.SubElement(properties, "property", name=name, value=one_line(value))
    for result in run.cases:
        case = ElementTree.SubElement(
            suite,
            "testcase",
            classname=result.subject,
            name=one_line(result.id),
            time=str(result.seconds),
        )
        if result.outcome in _TAGS:
            message = result.reason or (result.defect and f"known: {result.defect}") or result.title
            detail = ElementTree.SubElement(case, _TAGS[result.outcome], message=one_line(message))
            detail.text = terminal.explain(result)
    ending = [("skipped" if run.allow_partial else "failure", p) for p in terminal.partial(run)]
    ending += [*(("failure", problem) for problem in run.problems), ("error", run.error or "")]
    for tag, text in ending:
        if text:
            case = ElementTree.SubElement(suite, "testcase", classname="vcspec", name="the run")
            ElementTree.SubElement(case, tag, message=printable(text))
    suite.set("tests", str(len(suite.findall("testcase"))))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, encoding="unicode", xml_declaration=True) + "\n"


def _properties(run: Run) -> Iterator[tuple[str, str]]:
    yield from (("verdict", run.verdict), *(("broken", b.requirement) for b in run.broken))
    yield "level", run.level
    for subject in run.subjects:
        coverage = terminal.coverage(subject)
        parts = {"core": subject.core, "exact": subject.exact, "coverage": coverage}
        parts["unchecked"] = ", ".join(subject.not_covered)
        yield from ((f"{subject.subject}.{part}", text) for part, text in parts.items() if text)
    yield from (("note", note) for note in run.notes)
    yield from run.requirements.items()
