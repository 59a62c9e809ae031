<?xml version='1.0' encoding='utf-8'?>
{# Only a pass is a pass: known failures and cases that do not apply are skipped. #}
{% set tags = {"failed": "failure", "error": "error", "known": "skipped", "not_applicable": "skipped"} %}
{% set counts, partial = run.counts, terminal.partial(run) %}
{% set ending = {
  "skipped": partial if run.allow_partial else [],
  "failure": ([] if run.allow_partial else partial) + run.problems,
  "error": [run.error] if run.error else [],
} %}
{% macro property(name, value) %}
{% if value %}
      <property name="{{ name }}" value="{{ value | one_line }}" />
{% endif %}
{% endmacro %}
<testsuites>
  <testsuite name="{{ terminal.heading(run) }}" tests="{{ run.cases | length + ending.values() | map('length') | sum }}" failures="{{ counts['failed'] + ending.failure | length }}" errors="{{ counts['error'] + ending.error | length }}" skipped="{{ counts['known'] + counts['not_applicable'] + ending.skipped | length }}">
    <properties>
{{ property("verdict", run.verdict) -}}
{% for guarantee in run.broken %}{{ property("broken", guarantee.requirement) }}{% endfor %}
{{ property("level", run.level) -}}
{% for each in run.subjects %}
{{ property(each.subject + ".core", each.core) -}}
{{ property(each.subject + ".exact", each.exact) -}}
{{ property(each.subject + ".coverage", terminal.coverage(each)) -}}
{{ property(each.subject + ".unchecked", each.not_covered | join(", ")) -}}
{% endfor %}
{% for note in run.notes %}{{ property("note", note) }}{% endfor %}
{% for name, level in run.requirements.items() %}{{ property(name, level) }}{% endfor %}
    </properties>
{% for result in run.cases %}
    <testcase classname="{{ result.subject }}" name="{{ result.id | one_line }}" time="{{ result.seconds }}"{{ " /" if result.outcome not in tags }}>
{% if result.outcome in tags %}
{% set message = result.reason or (result.defect and "known: " + result.defect) or result.title %}
      <{{ tags[result.outcome] }} message="{{ message | one_line }}">{{ terminal.explain(result) }}</{{ tags[result.outcome] }}>
    </testcase>
{% endif %}
{% endfor %}
{% for tag, texts in ending.items() %}
{% for text in texts %}
    <testcase classname="vcspec" name="the run">
      <{{ tag }} message="{% for line in text.split("\n") %}{{ line }}{% if not loop.last %}&#10;{% endif %}{% endfor %}" />
    </testcase>
{% endfor %}
{% endfor %}
  </testsuite>
</testsuites>
