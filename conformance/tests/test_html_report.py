import json
import os
import shlex
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from vcspec.compare.results import Comparison, Difference, Side
from vcspec.reports.formats import COMPARISON_FORMATS, RUN_FORMATS
from vcspec.runner.results import CaseResult, Moment, Run, TargetRecord

MARKUP = '<img src=x onerror="document.title=1"></svg><script>alert(1)</script>|[a](b)]]>\x1b[2J'
SHOWN = MARKUP.replace("\x1b", r"\x1b")
# It answers its first case with a pod named in markup, and dies in its second.
DRIVER = """
import json, sys
markup = json.loads(sys.argv[1])
hello = {"protocol": 1, "name": markup, "version": markup, "feature_gates": {markup: True}}
print(json.dumps({**hello, "offers": {"queue": ["add"]}}), flush=True)
state = dict.fromkeys(["backoff", "parked", "in_flight", "held", "patched"], [])
state |= {"active": [markup], "waiting": 0, "refusals": {}}
for line in sys.stdin:
    if "fatal" in line:
        sys.exit(markup)
    print(json.dumps({} if '"end"' in line else {"state": state}), flush=True)
"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "driver.py").write_text(DRIVER)
    cases = [
        {
            "name": pod,
            "title": MARKUP,
            "covers": [MARKUP],
            "steps": [{"add": {"pod": pod, "urgency": MARKUP}}, {"expect": {"active": [pod]}}],
        }
        for pod in ("web", "fatal")
    ]
    (folder / "cases.yaml").write_text("\n---\n".join(map(json.dumps, cases)))
    target = "exec:" + shlex.join([sys.executable, "driver.py", json.dumps(MARKUP)])
    command = [sys.executable, "-m", "vcspec", "run", "cases.yaml", "--target", target]
    command += [f"--report={name}:report.{name}" for name in ("html", "junit", "markdown")]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    (folder / "report.terminal").write_text(done.stdout + done.stderr)
    return folder


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def test_markup_stays_text_in_html(reports):
    page = Page((reports / "report.html").read_text())
    assert "svg" in page.tags
    assert not {"img", "script"} & page.tags
    assert not {"src", "onerror"} & {name for name, _ in page.attributes}
    assert f"{SHOWN} in activeQ" in page.text
    assert f"stderr    {SHOWN}" in page.text


def test_markup_stays_text_in_junit(reports):
    root = ElementTree.parse(reports / "report.junit").getroot()
    assert {e.tag for e in root.iter()} == {
        "testsuites",
        "testsuite",
        "properties",
        "property",
        "testcase",
        "failure",
    }
    assert f"{SHOWN} in activeQ" in root.find(".//failure").text
    assert f"stderr    {SHOWN}" in root.findall(".//failure")[1].text


def test_markup_stays_text_in_markdown(reports):
    pieces = (reports / "report.markdown").read_text().split("```")
    prose, code = "".join(pieces[::2]), "".join(pieces[1::2])
    assert "onerror" in prose
    assert not set("<[\x1b") & set(prose)
    assert f"{SHOWN} in activeQ" in code


def test_markup_stays_text_in_the_terminal(reports):
    printed = (reports / "report.terminal").read_text()
    assert "\x1b" not in printed
    assert f"{SHOWN} in activeQ" in printed


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        (["passed", "failed"], "failed"),
        (["passed", "error"], "could not run"),
        (["passed", "known"], "known failure"),
        (["not_applicable", "passed"], "passed"),
        (["not_applicable"], "not applicable"),
    ],
)
def test_a_requirement_gets_the_worst_verdict_of_its_cases(outcomes, verdict):
    cases = [
        CaseResult(id=outcome, title="t", covers=["MINE-1"], subject="queue", outcome=outcome)
        for outcome in outcomes
    ]
    run = Run(vcspec_version="1", target=TargetRecord(name="n", version="v"), cases=cases)
    assert f"{verdict}MINE-1" in Page(RUN_FORMATS["html"](run)).text


def test_a_comparison_draws_both_sides_and_keeps_markup_as_text():
    def ending_in(place):
        return [Moment(number=1, time_ms=0, step={"add": "web"}, state={place: [MARKUP]})]

    texts = dict.fromkeys(["id", "requirement", "summary", "found_by", "scenario"], MARKUP)
    difference = Difference(
        **texts,
        verdict="unexplained",
        subject="queue",
        base=[f"base said {MARKUP}"],
        candidate=[f"candidate said {MARKUP}"],
        base_timeline=ending_in("active"),
        candidate_timeline=ending_in("backoff"),
        accepted=MARKUP,
    )
    side = Side(target=TargetRecord(name=MARKUP, version=MARKUP), claims=MARKUP)
    source = COMPARISON_FORMATS["html"](
        Comparison(vcspec_version="1", base=side, candidate=side, differences=[difference])
    )
    _, base, candidate = (Page(part).text for part in source.split("<h3>"))
    assert ("activeQ" in base, "backoffQ" in base) == (True, False)
    assert ("activeQ" in candidate, "backoffQ" in candidate) == (False, True)
    assert f"base said {SHOWN}candidate said {SHOWN}" in candidate
    assert not {"img", "script"} & Page(source).tags


@pytest.mark.browser
def test_chromium_shows_the_report_from_one_file_with_markup_as_text(reports):
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "put chromium on PATH, or name a browser's executable in CHROMIUM"
    address = (reports / "report.html").as_uri()
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        # With the page's own policy off, so that only its escaping stands in the way.
        page = browser.new_page(bypass_csp=True, viewport={"width": 800, "height": 600})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)

        assert requests == [address]
        assert page.locator("img, script").count() == 0
        assert SHOWN in page.title()
        assert f"{SHOWN} in activeQ" in page.locator(".mismatches").first.inner_text()
        assert page.locator("svg .wrong").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 800

        failed = page.locator("details.case").first
        failed.locator("summary").first.click()
        assert not page.locator(".mismatches").first.is_visible()
        page.locator("#requirements").get_by_title("cases/web: failed").click()
        page.locator(".mismatches").first.wait_for(state="visible", timeout=5000)
