from pathlib import Path

from mypy import api

SAMPLE = Path(__file__).parent / "typing_samples" / "usage.py"


def test_mypy_accepts_right_code_and_finds_wrong_code(tmp_path):
    """Under --strict an ignore that hides nothing is itself an error."""
    options = ["--strict", "--config-file=", "--follow-imports=silent", f"--cache-dir={tmp_path}"]
    report, errors, status = api.run([*options, str(SAMPLE)])
    assert status == 0, report + errors
