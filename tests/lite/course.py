"""The course on the site, as students get it.

It needs pandas for WebAssembly, so only the tasks ``offline`` and ``online`` collect it.
"""

import json
import os
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urljoin, urlparse

import pytest
from playwright.sync_api import expect

import facto_widgets as fw
from facto_widgets.text import LANGUAGES
from lite.pyodide import Pyodide
from lite.site import RUNTIME
from tests.browser.lab import PANEL
from tests.browser.test_lessons import PLAYS, Student
from tests.course.lessons import LESSONS
from tests.lite.visiting import PATIENCE, visiting

WHEELS = os.environ.get("FACTO_WHEELS")
MONTHS = fw.datasets.temperatures().iloc[:, :12].rename({"Brest": "Confidential"})

expect.set_options(timeout=100 * PATIENCE)


@pytest.fixture(scope="module")
def site(built):
    return built(WHEELS and Path(WHEELS))


@pytest.fixture(scope="module")
def visits(site):
    with visiting(site, offline=bool(WHEELS)) as visits:
        yield visits


@pytest.fixture(scope="module")
def notebook(visits):
    return visits.blank_notebook()


@pytest.mark.parametrize(("lesson", "play"), [*zip(LESSONS, PLAYS, strict=True)], ids=LESSONS)
def test_a_lesson_can_be_followed(notebook, lesson, play):
    notebook.run("import facto_widgets as fw")
    play(Student(notebook, lesson))
    expect(notebook.page.locator(".fw-refusal")).to_have_count(0)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_opens_from_the_front_page_and_runs_to_its_end(visits, lesson, language):
    with visits.front_page(language) as page:
        page.locator(f"main:visible a[href*='{lesson}']").click()
        page.locator(".fw-panel *").first.wait_for(state="attached")
        expect(page.locator("#fw-notice")).to_be_hidden()
        page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
        cells = page.evaluate(f"{PANEL}.content.model.toJSON().cells")
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        assert all(cell["execution_count"] for cell in code), json.dumps(code)[-3000:]
        assert not [x for cell in code for x in cell["outputs"] if x["output_type"] == "error"]
        expect(page.locator(".fw-refusal")).to_have_count(0)


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def test_ones_own_file_is_analysed_with_no_code_in_sight_and_never_leaves(site, visits):
    MONTHS.to_excel(workbook := BytesIO())
    with visits.front_page() as page:
        requests = []
        page.context.on("request", lambda request: requests.append(request))
        page.get_by_role("link", name="Analyse your own file").click()
        upload(page, "private.xlsx", workbook.getvalue())
        page.get_by_role("button", name="Explore", exact=True).click()
        expect(page.locator(".fw-map").first).to_contain_text("79.8%")
        assert "import" not in page.locator("body").inner_text()
        for tab in page.get_by_role("tab").all():
            tab.click()
            expect(tab).to_have_attribute("aria-selected", "true")
        page.locator("summary", has_text="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="All tables").click()
        assert download.value.path().read_bytes().startswith(b"PK")
        expect(page.locator(".fw-refusal")).to_have_count(0)
        libraries = {x["file_name"] for x in Pyodide.read(site / RUNTIME).packages.values()}
        # The service worker answers in the page: the kernel's calls to its files, and the
        # heartbeat that JupyterLite sends it during a long visit.
        heartbeat = urljoin(visits.root, "/api/service-worker-heartbeat")
        for request in requests:
            if not request.url.startswith(("blob:", f"{visits.root}api/drive", heartbeat)):
                assert request.url.startswith(visits.root) or request.url in libraries
                assert request.method == "GET"
            sent = unquote(request.url) + str(request.post_data_buffer)
            assert "Confidential" not in sent
            assert "private" not in sent


def test_a_first_map_needs_none_of_the_later_libraries(visits):
    with visits.front_page() as page:
        later = ("scipy", "matplotlib-", "openpyxl", "python_calamine")
        page.context.route(
            lambda address: urlparse(address).path.rpartition("/")[2].startswith(later),
            lambda route: route.abort(),
        )
        page.locator("main:visible a[href*='01-first-tour']").click()
        page.locator(".fw-label", has_text="Brest").wait_for()
        expect(page.locator("#fw-notice")).to_be_hidden()
        page.get_by_role("tab", name="Reading").click()
        expect(page.locator(".fw-refusal")).to_contain_text("scipy")
        expect(page.get_by_role("alert").last).to_contain_text("could not be downloaded")
        page.context.unroute_all()
        page.get_by_role("tab", name="Reading").click()
        expect(page.locator(".fw-tab")).to_contain_text("In short")
        expect(page.locator("#fw-notice")).to_be_hidden()


def test_a_teachers_link_opens_a_saved_exploration(visits):
    with visits.front_page() as page:
        page.get_by_role("link", name="l’été").click()
        page.locator(".fw-label", has_text="Brest").wait_for()
        expect(page.locator(".fw-map").first).to_contain_text("82.1%")
        page.locator(".fw-board").get_by_role("button", name="Jan", exact=True).press("Enter")
        expect(page.locator(".fw-map").first).to_contain_text("79.8%")
        page.goto(f"{visits.root}repl/index.html?explore=mine/marks.csv")
        page.locator(".fw-example").first.wait_for()
        expect(page.locator("#fw-notice")).to_contain_text("no file “mine/marks.csv”")
