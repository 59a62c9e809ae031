"""Where the cases, fixtures, specification and Go sources are, in a checkout or once installed."""

from pathlib import Path

_PARENT = Path(__file__).resolve().parents[1]
_ROOT = _PARENT / "vcspec_data" if (_PARENT / "vcspec_data").is_dir() else _PARENT.parent

CASES = _ROOT / "conformance" / "cases"
GO = _ROOT / "conformance" / "go"
SPEC = _ROOT / "docs" / "spec"
FIXTURES = _ROOT / "fixtures"
