"""The manual agrees with the code."""

from checkers import traces

from anyring import workspace
from anyring.runners.secrecy import findings

ROOT = workspace.root()


def test_the_security_page_lists_every_exemption():
    page = (ROOT / "docs/security.md").read_text()
    of_traces = traces.PUBLIC_SAMPLING + traces.DECISIONS
    names = (*of_traces, *findings.AES_INDEXING, *findings.LAC_INDEXING)
    assert [name for name in names if f"`{name}`" not in page] == []
