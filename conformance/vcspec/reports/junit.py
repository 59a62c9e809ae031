"""A run as JUnit XML. Only a pass is a pass: known failures and inapplicable cases are skipped."""

from xml.etree import ElementTree

from vcspec.reports import terminal
from vcspec.runner.results import Run
from vcspec.text import one_line, printable

_TAGS = {"failed": "failure", "error": "error", "known": "skipped", "not_applicable": "skipped"}


def render(run: Run) -> str:
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name=terminal.heading(run))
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
    for tag, text in [*(("failure", problem) for problem in run.problems), ("error", run.error)]:
        if text:
            case = ElementTree.SubElement(suite, "testcase", classname="vcspec", name="the run")
            ElementTree.SubElement(case, tag, message=printable(text))
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, encoding="unicode", xml_declaration=True) + "\n"
