import api_reference


def test_the_reference_is_current():
    written = api_reference.PAGE.read_text(encoding="utf-8")
    assert written == api_reference.page(), "docs/api.md is stale: run python tests/regenerate.py"
