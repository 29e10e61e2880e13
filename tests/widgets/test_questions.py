"""Second questions in the explorer: asked where they arise, changed on the board, and left."""

import pytest

import facto_widgets as fw
from facto_widgets.figures.views import available_views
from facto_widgets.session.edits import deriving, supposing
from facto_widgets.tables.calls import Call
from tests.analysis.cases import COUNTS, NUMBERS, WORDS, assert_close, random_table
from tests.widgets.monkey import check_saving
from tests.widgets.user import assert_reproduced, control, controls, elements, lasso, send, text_of

DATA = random_table(3, 30)
OTHER = random_table(4, 30).rename(columns=str.upper)
GROUPS = {"one": NUMBERS, "two": WORDS[:2], "three": COUNTS[:3]}
OPENINGS = {
    "pca": {"method": "pca"},
    "ca": {"method": "ca", "active": COUNTS, "supplementary": WORDS},
    "mca": {"method": "mca"},
    "famd": {"method": "famd"},
    "mfa": {"groups": GROUPS},
    "pcoa": {"method": "pcoa", "metric": "cityblock"},
}
QUESTIONS = {
    "category": lambda e: e.apply("subcloud", {"a": "p"}),
    "mask": lambda e: e.apply("subcloud", DATA["x"] > -0.5),
    "between": lambda e: e.apply("between", "c"),
    "within": lambda e: e.apply("within", ["c", "x"]),
    "beside": lambda e: e.apply("constrain", OTHER[["X", "Y", "B"]]),
    "rotate": lambda e: e.apply("rotate", 2),
    "coinertia": lambda e: e.apply(
        "coinertia", fw.famd(OTHER[["X", "C"]], weights=e.analysis.rows.weight)
    ),
}


def refusals(explorer):
    return [x.text for x in elements(explorer) if "fw-refusal" in x.attributes.get("class", "")]


def pick(explorer, cloud, label, slot=1):
    lasso(explorer, cloud, [explorer.analysis.cloud(cloud).index.get_loc(label)], slot)


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("method", OPENINGS)
def test_a_derived_analysis_is_an_ordinary_one(explore, tmp_path, method, question):
    explorer = explore(DATA, **OPENINGS[method])
    whole = explorer.analysis
    if (method, question) == ("pcoa", "rotate"):
        assert not [x for x in controls(explorer) if x.attributes.get("aria-label") == "Rotation"]
        return
    QUESTIONS[question](explorer)
    assert explorer.analysis.origin.question in text_of(explorer)
    for view in available_views(explorer.analysis):
        explorer.views = ("rows", view)
        assert explorer.maps[1].overlay.drawn.layers
    explorer.update(n_clusters=3, selection=explorer.analysis.rows.index[:3].tolist())
    for tab in [
        x.attributes["title"] for x in controls(explorer) if "aria-selected" in x.attributes
    ]:
        next(x for x in controls(explorer) if x.attributes.get("title") == tab).click()
        assert not refusals(explorer)
    explorer.update(views=("rows", "eigenvalues"), language="fr")
    report = fw.report(explorer, tmp_path / "report.html").read_text("utf-8")
    assert explorer.analysis.origin.question.text("fr")[:12] in report
    fw.export_tables(explorer, tmp_path / "tables.xlsx")
    assert_reproduced(explorer, DATA, figures=True)
    check_saving(explorer)
    explorer.back()
    assert_close(explorer.analysis.variances, whole.variances)


def test_a_category_offers_to_look_inside(explore):
    explorer = explore(DATA[WORDS])
    pick(explorer, "categories", ("a", "p"))
    control(explorer, "Look inside").click()
    assert '.subcloud({"a": "p"})' in explorer.code()
    assert len(explorer.analysis.rows) == (DATA["a"] == "p").sum()
    assert "left out" not in text_of(explorer)
    control(explorer, "MCA").click()
    assert len(explorer.analysis.rows) == 30


def test_explanatory_variables_toggle_on_the_board(explore):
    explorer = explore(DATA[NUMBERS + COUNTS[:3]], method="pca", supplementary=["n2", "n3"])
    pick(explorer, "variables", "n1")
    control(explorer, "Explain by it").click()
    assert explorer.active == NUMBERS
    control(explorer, "n2").click()
    assert_close(explorer.analysis.share, fw.pca(DATA[NUMBERS]).constrain(DATA[["n1", "n2"]]).share)
    control(explorer, "More than chance?").click()
    assert f"p = {fw.permutation_test(explorer.analysis).p_value:.3f}" in text_of(explorer)
    control(explorer, "n1").click()
    assert explorer.analysis.explanatory == ["n2"]
    assert "p = " not in text_of(explorer)
    control(explorer, "n2").click()
    assert explorer.analysis.origin is None
    assert explorer.active == [*NUMBERS, "n1"]


def test_the_trail_returns_to_the_analysis_that_was_left(explore):
    explorer = explore(DATA[WORDS], color_by="c")
    before = explorer.analysis
    control(explorer, "Between its classes").click()
    assert explorer.active == ["a", "b"]
    check_saving(explorer)
    control(explorer, "MCA").click()
    assert_close(explorer.analysis.rows.positions, before.rows.positions)


def test_a_number_with_gaps_explains_the_rows_that_have_it(explore):
    table = DATA[COUNTS].assign(size=DATA["x"].mask(DATA["y"] > 6))
    explorer = explore(table, method="pca", supplementary="size", color_by="size")
    control(explorer, "Explain by it").click()
    assert explorer.analysis.rows.index.equals(table.dropna().index)


def test_a_click_on_a_class_mean_selects_its_class(explore):
    explorer = explore(DATA[[*NUMBERS, "b"]], method="pca", color_by="b")
    overlay = explorer.maps[0].overlay
    send(overlay, pick=[len(overlay.scene["targets"]) - 1, 1])
    assert explorer.selection == DATA.index[DATA["b"] == "q"].tolist()


def test_the_variable_that_gives_the_colours_offers_its_questions(explore):
    explorer = explore(DATA[NUMBERS + WORDS], method="pca")
    assert "Go further" not in text_of(explorer)
    explorer.color_by = "c"
    control(explorer, "Take its effect out").click()
    control(explorer, "Rotation").choose("varimax, 2 axes")
    control(explorer, "Rotation").choose("varimax, 3 axes")
    assert '.within("c").rotate(3)' in explorer.code()


def test_two_groups_offer_their_coinertia(explore):
    explorer = explore(DATA, groups=GROUPS, tab="groups")
    rv = explorer.analysis.groups.rv
    for pair in ("one", "two"), ("two", "three"):
        control(explorer, "Co-inertia").choose(" · ".join(pair))
        assert_close(explorer.analysis.share, rv.loc[pair])
        assert_reproduced(explorer, DATA, figures=True)


def test_a_structured_survey(explore):
    explorer = explore(DATA[WORDS], tab="coding")
    control(explorer, "Variable").choose("b")
    control(explorer, "r").fire("change", True)
    control(explorer, "Passive in every question").click()
    assert explorer.passive == [("b", "r"), ("c", "r")]
    control(explorer, "Cross with").choose("a")
    assert len(explorer.analysis.categories.trails) == 5
    explorer.update(tab="variables", color_by="b × a")
    control(explorer, "Crossed factors").click()
    assert "Interaction" in text_of(explorer)
    assert_reproduced(explorer, DATA[WORDS], figures=True)
    check_saving(explorer)


def test_a_report_names_no_row_of_a_subcloud_that_it_does_not_show(tmp_path):
    table = random_table(0, 300)[NUMBERS].rename("person {}".format)
    analysis = fw.pca(table).subcloud(table.index[:90].tolist()).constrain(table["x"] ** 2)
    report = fw.report(analysis, tmp_path / "report.html").read_text("utf-8")
    assert "person" not in report.partition("<pre>")[2]


def test_a_variable_that_stepped_aside_is_active_again_in_another_method(explore):
    explorer = explore(fw.datasets.tea().iloc[:, :8], method="mca")
    explorer.store.change(lambda state: deriving.ask(state, Call("between", ("breakfast",))))
    for explorer.method in ("famd", "mca"):
        assert "breakfast" in explorer.active


def test_the_real_table_comes_back_after_a_step_that_names_a_new_row(explore):
    explorer = explore(fw.datasets.decathlon())
    explorer.store.change(supposing.add_typical_row)
    explorer.apply("keep_rows", list(explorer.analysis.table.index[-20:]))
    explorer.store.change(supposing.forget)
    assert explorer.analysis.table.index.equals(fw.datasets.decathlon().index[-19:])


def test_columns_given_beside_the_table_get_distinct_names():
    cities = fw.datasets.temperatures()
    place = cities[["latitude", "longitude"]]
    pca = fw.pca(cities.iloc[:, :12])
    clashing = pca.constrain(place.set_axis(["Jan", "Jan (2)"], axis=1))
    assert clashing.share == pytest.approx(pca.constrain(place).share)


@pytest.mark.parametrize("first", ["size", "z"])
def test_rows_come_back_when_the_number_that_they_lack_leaves_the_question(explore, first):
    table = DATA[COUNTS].assign(size=DATA["x"].mask(DATA["y"] > 6), z=DATA["y"])
    explorer = explore(table, method="pca", supplementary=["size", "z"])

    def give(column, role):
        explorer.store.change(lambda state: deriving.give_role(state, column, role))

    for column in dict.fromkeys([first, "size", "z"]):
        explorer.store.change(lambda state, x=column: deriving.ask(state, Call("constrain", (x,))))
    assert explorer.analysis.rows.index.equals(table.dropna().index)
    give("size", "supplementary")
    assert_close(explorer.analysis.variances, fw.pca(table, active=COUNTS).constrain("z").variances)
    give("size", "explanatory")
    give("z", "supplementary")
    assert explorer.analysis.rows.index.equals(table.dropna().index)
    give("size", "supplementary")
    assert_close(explorer.analysis.variances, fw.pca(table[COUNTS]).variances)


WITH_GAPS = DATA[COUNTS].assign(size=DATA["x"].mask(DATA["y"] > 6), a=DATA["a"])


@pytest.mark.parametrize(
    "call",
    [
        Call("constrain", ("size",)),
        Call("subcloud", (list(DATA.index[:9]),)),
        Call("subcloud", ({"a": "q"},)),
    ],
)
def test_a_new_individual_joins_the_subcloud_in_sight(explore, call):
    explorer = explore(WITH_GAPS, method="pca", supplementary=["size", "a"])
    explorer.store.change(lambda state: deriving.ask(state, call))
    before, explorer.tab = explorer.analysis, "data"
    control(explorer, "New individual").click()
    assert explorer.selection == ["New 1"]
    assert_close(explorer.analysis.variances, before.variances)
    assert_reproduced(explorer, WITH_GAPS)
    explorer.store.change(supposing.forget)
    assert explorer.analysis.rows.index.equals(before.rows.index)


def test_rows_that_lack_the_number_are_set_apart_by_its_name(explore):
    explorer = explore(WITH_GAPS, method="pca", supplementary=["size", "a"], color_by="size")
    control(explorer, "Explain by it").click()
    assert '.where_known("size").constrain("size")' in explorer.code()
    assert "Where “size” is known" in text_of(explorer)
    check_saving(explorer)


def test_a_question_can_be_left_after_its_variable_is_cut(explore):
    explorer = explore(DATA[NUMBERS], method="pca", color_by="x")
    control(explorer, "Explain by it").click()
    explorer.apply("cut", "x", classes=3)
    explorer.back()
    assert (explorer.analysis.origin, explorer.supplementary) == (None, ["x"])


def test_the_real_data_come_back_under_kept_classes(explore):
    explorer = explore(DATA[NUMBERS], method="pca", n_clusters=3)
    explorer.store.change(supposing.add_typical_row)
    explorer.tab = "clusters"
    control(explorer, "Keep as a variable").click()
    explorer.store.change(supposing.forget)
    assert explorer.analysis.rows.index.equals(DATA.index)


def test_a_new_individual_stays_when_a_number_that_it_lacks_is_asked_about(explore):
    explorer = explore(WITH_GAPS, method="pca", supplementary=["size", "a"])
    explorer.store.change(supposing.add_typical_row)
    explorer.store.change(lambda state: deriving.ask(state, Call("constrain", ("size",))))
    assert explorer.analysis.rows.index.tolist() == [*WITH_GAPS.dropna().index, "New 1"]


def test_the_category_that_one_is_inside_is_not_merged_away(explore):
    explorer = explore(DATA[[*NUMBERS, "c"]], method="pca")
    explorer.apply("subcloud", {"c": "p"})
    with pytest.raises(fw.DataError, match="Go back"):
        explorer.apply("merge_categories", "c", ["p", "q"])


def test_a_category_that_no_row_of_the_subcloud_holds_can_be_selected(explore):
    explorer = explore(fw.mca(DATA[WORDS]).subcloud({"c": ["p", "q"]}))
    labels = explorer.analysis.categories.labels
    absent = next(x for x in labels if x[0] == "c" and x[1] not in "pq")
    lasso(explorer, "categories", [labels.index(absent)], slot=1)
    assert (explorer.store.refusal, explorer.selection) == (None, [])
    assert ("categories", absent) in explorer.store.state.look.focus
