"""Other programs' reading of what is exported."""

from tests.contract.test_exports import tool


def pages_of(path):
    """Return each page's text, with its white space made single."""
    text = tool("pdftotext", "-raw", path, "-")
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]
