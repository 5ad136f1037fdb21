import pytest


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if it logs anything or asks for anything else."""
    trouble, pages = [], []

    def open_page(path, width=1200):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        page.set_default_timeout(10_000)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on(
            "request", lambda request: request.url == path.as_uri() or trouble.append(request.url)
        )
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble
