"""The explorer in JupyterLab, with a real mouse and keyboard."""

from base64 import b64decode
from functools import partial
from io import BytesIO

import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from nbconvert import HTMLExporter
from playwright.sync_api import expect

import facto_widgets as fw

CITIES, WINE = 'EXAMPLES["temperatures"]()', 'EXAMPLES["wine"]()'
EIGENVALUES = 'e.analysis.eigenvalues["eigenvalue"]'


def is_round(size):
    return size[0] == pytest.approx(size[1], abs=1)


def test_the_board_takes_clicks_drags_and_keys(screen):
    screen.open(CITIES)
    screen.button("Jan").click()
    expect(screen.page.locator(".fw-line")).to_contain_text("Jan is now supplementary")
    screen.button("Feb").drag_to(screen.page.locator(".fw-zone.fw-out"))
    expect(screen.page.locator(".fw-zone.fw-out")).to_contain_text("Feb")
    screen.button("mean").press("Enter")
    assert screen.value("[e.active[0], e.active[-1], e.supplementary[0]]") == ["Mar", "mean", "Jan"]
    screen.keyboard.press("Control+z")
    assert screen.value("e.active[-1]") == "Dec"
    screen.page.locator(".fw-inertia button").nth(2).click()
    expect(screen.map().locator(".axislabel").nth(1)).to_contain_text("Dim 3")
    screen.field("Name this axis").first.press_sequentially("bad day")
    screen.keyboard.press("Enter")
    expect(screen.map().locator(".axislabel").first).to_contain_text("Dim 1: bad day")
    expect(screen.page.locator(".jp-Cell")).to_have_count(1)


def test_hover_click_and_lasso_share_one_selection_with_python(screen):
    screen.open(CITIES)
    screen.mouse.move(*screen.point("Brest"))
    expect(screen.map().locator(".fw-tooltip")).to_contain_text("49.1%")
    screen.mouse.click(*screen.point("Brest"))
    assert screen.value("e.selection") == ["Brest"]
    screen.lasso(*map(screen.point, ["Brest", "Rennes", "Nantes"]))
    assert screen.value("e.selection") == ["Brest", "Nantes", "Rennes"]
    expect(screen.page.locator(".fw-tab")).to_contain_text("What sets these rows apart")
    screen.notebook.run('e.selection = ["Nice"]')
    expect(screen.map().locator('.fw-label[style*="font-weight"]')).to_have_text(["Nice"])
    screen.tab("Rows")
    expect(screen.page.locator("tr.fw-selected th")).to_have_text(["Nice"])
    screen.button("Lille").click(modifiers=["Shift"])
    assert screen.value("e.selection") == ["Lille", "Nice"]
    screen.button("Make 2 rows supplementary").click()
    assert screen.value("e.supplementary_rows") == ["Lille", "Nice"]


def test_zoom_pan_and_resize_keep_the_circle_round(screen):
    screen.open(CITIES)
    first = screen.until(screen.circle, is_round)
    centre = screen.area(1).reshape(2, 2).mean(axis=0)
    screen.mouse.move(*centre)
    screen.keyboard.down("Control")
    screen.mouse.wheel(0, -120)
    screen.keyboard.up("Control")
    zoomed = screen.until(screen.circle, lambda size: is_round(size) and size[0] > first[0] + 20)
    before = screen.point("latitude", 1)
    screen.keyboard.down("Alt")
    screen.drag(centre, centre + np.array([40, 30]))
    screen.keyboard.up("Alt")
    assert screen.point("latitude", 1) - before == pytest.approx([40, 30], abs=2)
    screen.mouse.wheel(0, 100)
    panel = screen.page.locator(".jp-WindowedPanel-outer")
    screen.until(lambda: panel.evaluate("x => x.scrollTop"), bool)
    assert screen.circle() == pytest.approx(zoomed, abs=1)
    screen.keyboard.press("0")
    screen.until(screen.circle, lambda size: size == pytest.approx(first, abs=1))
    screen.page.set_viewport_size({"width": 1150, "height": 768})
    screen.until(screen.circle, lambda size: is_round(size) and size[0] < first[0] - 20)


def test_it_fits_a_projector_stacks_when_narrow_and_labels_keep_apart(screen):
    screen.open('EXAMPLES["tea"](), language="fr", row_labels="all"')
    window = screen.boxes(".jp-WindowedPanel-outer")[0]
    parts = screen.boxes(".fw-toolbar, .fw-board, .fw-map, .fw-status, .fw-zone h4")
    assert ((parts[:, :2] >= window[:2]) & (parts[:, 2:] <= window[2:])).all()
    assert screen.boxes(".fw-zone h4")[-1, 3] < screen.boxes(".fw-inertia")[0, 1]
    assert (screen.overlaps(0), screen.overlaps(1)) == (0, 0)
    screen.page.set_viewport_size({"width": 600, "height": 768})
    screen.until(lambda: screen.boxes(".fw-board, .fw-map"), lambda b: all(b[1:, 1] >= b[:-1, 3]))
    assert screen.boxes(".fw-explorer > *")[:, 2].max() <= 600
    screen.page.locator("summary", has_text="Affichage").click()
    assert screen.boxes("[open] > .fw-popup")[0, 2] <= screen.boxes(".fw-explorer")[0, 2]


def test_counts_are_switched_to_ca(screen):
    screen.open("fw.datasets.hair_eye()")
    screen.button("Counts? Use CA").click()
    screen.mouse.click(*screen.point("Blond"))
    expect(screen.page.locator(".fw-tab")).to_contain_text("beside the mean profile")
    screen.tab("Counts")
    expect(screen.page.locator(".fw-tab")).to_contain_text("106.66")
    screen.button("Rebuilt").click()
    screen.page.locator(".fw-tab input[type=range]").press("End")
    expect(screen.page.locator(".fw-tab")).to_contain_text("3 axes (100%)")


def test_a_mixed_table_is_recoded_for_mca(screen):
    screen.open('fw.datasets.tea()[["age", "Tea", "How", "where"]]')
    assert screen.value("e.analysis.method") == "famd"
    screen.tab("Coding")
    screen.page.locator(".fw-histogram button").nth(8).click()
    screen.button("Cut at these thresholds").click()
    screen.page.locator(".fw-method select").select_option(label="MCA")
    screen.field("Variable").select_option(label="How")
    for level in ("lemon", "other"):
        screen.page.locator(".fw-levels").get_by_label(level).check()
    screen.button("Merge").click()
    # The total inertia of an MCA is its mean number of categories, less one.
    assert screen.value(f"{EIGENVALUES}.sum()") == pytest.approx((2 + 3 + 3 + 3) / 4 - 1)
    screen.mouse.click(*screen.point("tea shop", 1))
    assert screen.value("len(e.selection)") == (fw.datasets.tea()["where"] == "tea shop").sum()


def test_groups_are_toggled_and_regrouped_and_stars_open(screen):
    screen.open(WINE)
    screen.mouse.move(*screen.point("1VAU"))
    expect(screen.map().locator(".fw-star line")).to_have_count(4)
    screen.button("Make sight supplementary").click()
    assert screen.value("e.supplementary_groups") == ["origin", "sight", "overall"]
    groups = screen.page.locator(".fw-group")
    groups.nth(2).locator(".fw-icon-next").click()
    screen.button("Nuance").drag_to(groups.nth(1))
    expect(groups.nth(1).locator(".fw-group-name")).to_have_text("rest6")
    screen.tab("Groups")
    screen.page.get_by_label("Edit the groups").check()
    screen.page.locator(".fw-ticks").get_by_text("Intensity", exact=True).click()
    screen.page.locator(".fw-ticks").get_by_text("Typical").click(modifiers=["Shift"])
    screen.button("Move here").nth(1).click()
    rest = screen.value('e.analysis.groups.separate["rest"].variables.index.tolist()')
    assert set(rest) == {
        *fw.datasets.wine_groups()["rest"],
        "Nuance",
        *fw.datasets.wine().columns[-4:],
    }


def test_the_cut_is_dragged_and_a_branch_selects_its_rows(screen):
    screen.open(f"{CITIES}, n_clusters=2")
    expect(screen.map(1).locator(".fw-label")).to_have_count(15 + 1)
    zero, cut = screen.point("Brest", 1), screen.boxes(".fw-cut line", 1)[0, 0]
    # The published gains are 7.88, 1.56 and 0.69.
    unit = (cut - zero[0]) / ((7.88 + 1.56) / 2)
    screen.drag((cut, zero[1]), (zero[0] + 1.1 * unit, zero[1]))
    assert screen.value("e.n_clusters") == 3
    expect(screen.map().locator(".fw-legend")).to_contain_text("Class 3")
    screen.mouse.click(*screen.point("Brest", 1) + np.array([3, 0]))
    assert screen.value("e.selection") == ["Brest"]


def test_three_way_analyses_and_roles(screen):
    screen.open('EXAMPLES["jobs"]()')
    for name, inertia in {"Juxtaposed": 1.326, "Within": 0.386}.items():
        screen.field("Analysis").select_option(label=name)
        assert screen.value(f"{EIGENVALUES}.sum()") == pytest.approx(inertia, abs=0.001)
    screen.field("Layers").select_option(label="diploma")
    expect(screen.page.locator(".fw-question")).to_contain_text("For a given “sex”")
    expect(screen.page.locator(".fw-group")).to_have_count(8)


def test_a_finding_lights_up_and_its_remedy_is_undone(screen):
    screen.open(WINE)
    screen.tab("Reading")
    screen.page.locator(".fw-finding", has_text="69%").click()
    assert sorted(screen.value("e.selection")) == ["T1", "T2"]
    screen.page.locator(".fw-prose button", has_text="T1").click()
    assert sorted(screen.value("e.supplementary_rows")) == ["T1", "T2"]
    screen.page.locator(".fw-icon-undo").click()
    assert screen.value("e.supplementary_rows") == []


def test_exports_download_and_the_report_opens_offline(screen, tmp_path):
    screen.open(f'{CITIES}, axis_names={{1: "heat"}}')
    screen.page.locator("summary", has_text="Export").click()
    for name in ("PDF", "All tables (Excel)", "HTML"):
        with screen.page.expect_download(timeout=60_000) as download:
            screen.button(name).first.click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert (tmp_path / "rows.pdf").read_bytes().startswith(b"%PDF")
    assert pd.read_excel(tmp_path / "tables.xlsx")["eigenvalue"][0] == pytest.approx(9.58, abs=0.01)
    with screen.page.context.browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address := (tmp_path / "report.html").as_uri())
        expect(page.locator("body")).to_contain_text("Dim 1: heat")
        assert page.evaluate("[...document.images].filter(x => x.naturalWidth).length") == 3
        assert [url for url in requests if not url.startswith("data:")] == [address]


def test_a_burst_of_clicks_ends_in_the_last_state(screen):
    screen.open(CITIES)
    bars = screen.boxes(".fw-inertia button").reshape(-1, 2, 2).mean(axis=1)
    for axis in (3, 4, 5, 6, 7, 8, 9, 10, 2, 5):
        screen.mouse.click(*bars[axis - 1])
    assert screen.value("e.axes") == [1, 5]
    for slot in (0, 1):
        expect(screen.map(slot).locator(".axislabel").nth(1)).to_contain_text("Dim 5")


def test_a_hundred_thousand_rows_on_a_canvas(screen):
    screen.notebook.run(
        "big = np.random.default_rng(0).uniform(-1, 1, (100_000, 2)); big[:30_000, 0] += 9"
    )
    screen.open("fw.pca(big, scale=False), snapshot=False")
    assert screen.map().locator(".object_grp").count() == 0
    left, top, right, bottom = screen.area()
    screen.mouse.move(right - 0.15 * (right - left), (top + bottom) / 2)
    expect(screen.map().locator(".fw-tooltip")).to_contain_text("cos²")
    screen.lasso(((left + right) / 2, top + 20), (right - 10, bottom - 20))
    assert screen.value("sorted(e.selection) == list(range(30_000))")
    inked = "x => x.getContext('2d').getImageData(0, 0, x.width, x.height).data.some(Boolean)"
    assert screen.map().locator("canvas.fw-cloud").evaluate(inked)


def test_views_in_a_users_layout_stay_linked_and_twins_are_both_drawn(screen):
    screen.show(
        'e = fw.explore(fw.datasets.temperatures().iloc[:, :12].rename({"Lyon": "Paris"}))\n'
        'ipywidgets.VBox([ipywidgets.HBox([e.view("rows"), e.view("circle")]), e.view("rows_tab")])'
    )
    expect(screen.map().locator(".object_grp")).to_have_count(15)
    screen.until(screen.circle, is_round)
    screen.mouse.click(*screen.point("Nice"))
    expect(screen.page.locator("tr.fw-selected th")).to_have_text(["Nice"])


def test_a_view_shown_twice_suits_the_copy_under_the_pointer(screen):
    screen.show(
        f'e = fw.explore({CITIES}); circle = e.view("circle")\n'
        'ipywidgets.HBox([ipywidgets.Box([circle], layout={"width": w}) for w in ("35%", "60%")])'
    )
    for slot in (0, 1):
        screen.map(slot).hover()
        screen.until(partial(screen.circle, slot), is_round)
        expect(screen.map(1 - slot).locator(".fw-asleep")).to_have_count(1)


def saved_picture(screen, folder, title):
    """Save until the notebook's picture is that of this analysis."""

    def outputs():
        screen.notebook.command("docmanager:save")
        return nbformat.read(folder / "test.ipynb", 4).cells[0].outputs

    data = screen.until(outputs, lambda found: title in found[1].data["text/plain"])[1].data
    expect(screen.page.locator(".jp-RenderedImage")).to_be_hidden()
    assert imread(BytesIO(b64decode(data["image/png"]))).std() > 0.03
    return data["image/png"].strip()


def test_a_saved_notebook_holds_the_latest_picture(screen, folder):
    screen.open(CITIES)
    first = saved_picture(screen, folder, "12 variables")
    screen.button("Jan").click()
    assert (latest := saved_picture(screen, folder, "11 variables")) != first
    assert latest[-200:] in HTMLExporter().from_filename(folder / "test.ipynb")[0]


def test_an_upload_is_previewed_explored_and_pictured(screen, folder):
    screen.open("")
    content = fw.datasets.temperatures().rename({"Nice": "Nîmes"}).to_csv(sep=";", decimal=",")
    file = {"name": "villes.csv", "mimeType": "text/csv", "buffer": content.encode("cp1252")}
    with screen.page.expect_file_chooser() as chooser:
        screen.page.locator(".fw-upload").click()
    chooser.value.set_files(file)
    expect(screen.page.locator(".fw-launcher .fw-card")).to_contain_text("Bordeaux")
    screen.button("Explore").click()
    expect(screen.map().locator(".fw-labels")).to_contain_text("Nîmes")
    assert screen.value("e.data.shape") == [15, 16]
    saved_picture(screen, folder, "16 variables")


def test_cells_are_pasted(screen):
    screen.open("")
    cells = fw.datasets.temperatures().iloc[:, :12].to_csv(sep="\t", decimal=",")
    screen.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.page.evaluate("text => navigator.clipboard.writeText(text)", cells)
    screen.page.locator(".fw-paste").click()
    screen.keyboard.press("ControlOrMeta+v")
    expect(screen.page.locator(".fw-preview")).to_contain_text("Bordeaux")
    screen.button("Explore").click()
    expect(screen.map()).to_contain_text("79.8%")
