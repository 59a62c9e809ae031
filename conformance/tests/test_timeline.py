import pytest

from vcspec.cases.loader import load_file
from vcspec.reports.timeline import MAX_COLUMNS, MAX_LANES, picture_of
from vcspec.runner.execute import run_case
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

PROFILE = PROFILES["volcano"].without_defects()
BACKOFF = "add: web, pop: web, advance: 900ms, fail: web, advance: 1099ms, advance: 1ms"


@pytest.fixture
def draw(tmp_path):
    def draw(steps, given="{}"):
        path = tmp_path / "case.yaml"
        path.write_text(f"title: t\ncovers: [MINE-1]\ngiven: {given}\nsteps: [{steps}]")
        return picture_of(run_case(load_file(path, "case")[0], ReferenceTarget(PROFILE), PROFILE))

    return draw


def story(lane):
    return [span.where.words for span in lane.spans if not span.leaving]


def test_a_lane_follows_its_pod_and_marks_its_backoff_before_the_window_edge(draw):
    picture = draw(BACKOFF)
    (lane,) = picture.lanes
    assert story(lane) == ["activeQ", "in flight", "backoffQ", "activeQ"]
    first_edge, second_edge = picture.edges
    assert first_edge < lane.marks[1900] < second_edge == lane.spans[-1].x
    assert not any(column.wrong for column in picture.columns)


def test_there_are_no_window_edges_without_windows(draw):
    assert draw(BACKOFF, "{features: {SchedulerPopFromBackoffQ: false}}").edges == []


def test_a_deadline_is_marked_where_it_falls_and_follows_an_edit(draw):
    picture = draw(
        "create_job: {job: a, ttl: 2}, create_job: {job: b, ttl: 2}, set_phase: a, set_phase: b,"
        " set_ttl: {job: b, ttl: 60}, advance: 4s, expect: {gone: [a]}"
    )
    a, b = picture.lanes
    assert (story(a), list(a.marks), a.pending) == (["Pending", "Completed", "gone"], [2000], None)
    assert (story(b), list(b.marks), b.pending) == (["Pending", "Completed"], [], 60_000)
    wait = next(span for span in a.spans if span.leaving)
    assert a.marks[2000] == wait.x + wait.width / 2


def test_a_large_case_is_cut_down_but_keeps_the_wrong_step_and_its_pod(draw):
    picture = draw(
        "add: job-1..50, repeat: {times: 100, steps: [advance: 1ms]}, expect: {absent: [job-37]}"
    )
    assert (len(picture.lanes), picture.hidden_lanes) == (MAX_LANES, 50 - MAX_LANES)
    assert "job-37" in [lane.name for lane in picture.lanes]
    assert len(picture.columns) == MAX_COLUMNS + 1
    assert [column.verb for column in picture.columns if column.wrong] == ["3 expect"]
