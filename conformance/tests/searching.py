"""Searches as `vcspec fuzz` does, on a target that is at hand."""

from vcspec.engine.transcript import Terms
from vcspec.generate import fuzz as generated
from vcspec.generate.search import Search


def search(target, profile, level="exact"):
    return Search(target, Terms.of(profile.traits), level)


def fuzz(target, profile, level="exact", minimal=True, **options):
    searching = search(target, profile, level)
    findings = generated.fuzz(searching, **options)
    if minimal and findings.finding:
        findings.finding = searching.minimal(findings.finding)
    return findings
