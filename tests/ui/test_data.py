"""Editing the data and choosing rows on the Data page. Slopes are R's, from lm."""

import re
import tempfile
from pathlib import Path

from harness import DATA, App, Widget, has_state, text_of


def go_to_cell(app: App, row: int, column: int) -> None:
    """Rows and columns count from 1."""
    app.click("Data table")
    app.key("ctrl+Home", *["Down"] * (row - 1), *["Right"] * (column - 1))


def open_column_dialog(app: App, column: int, mnemonic: str) -> Widget:
    go_to_cell(app, 1, column)
    app.key("shift+F10")
    app.find("Rename…", "menu item")
    app.key(mnemonic)
    return app.wait_for_dialog()


def apply(app: App) -> None:
    app.key("Return")
    app.wait_for_dialog(gone=True)


def read_fit(app: App, *labels: str) -> None:
    app.show_page("Fit")
    app.read(*labels, within=app.page("Fit"))


def test_columns_and_cells() -> None:
    with App(DATA / "cars.csv") as app:
        app.set_model("dist ~ speed")
        app.show_page("Data")
        dialog = open_column_dialog(app, 1, "m")
        app.type("dist")
        app.key("Return")
        app.find(re.compile("already a column called “dist”"), within=dialog)
        app.key("ctrl+a")
        app.type("<b>&")
        apply(app)
        app.find("Model A: <b>&")

        open_column_dialog(app, 2, "i")
        app.type("120")
        apply(app)
        read_fit(app, "3.640")

        app.show_page("Data")
        app.click("2 Edits")
        app.press("Remove This Edit")
        app.find("1 Edit")
        app.key("Escape")

        go_to_cell(app, 1, 2)
        app.key("F2", "ctrl+a")
        app.type("20")
        app.key("Return")
        app.find("2 Edits")
        read_fit(app, "3.783")


def test_computed_column_and_residuals() -> None:
    with App(DATA / "cars.csv") as app:
        app.press("Add Column…")
        dialog = app.wait_for_dialog()
        app.type("square\tsped^2")
        app.key("Return")
        app.find(re.compile("“sped”"), within=dialog)
        app.key("ctrl+a")
        app.type("speed^2")
        apply(app)
        app.find("50 rows · 3 columns")

        app.set_model("dist ~ square")
        app.show_page("Data")
        app.press("Residuals", None)
        go_to_cell(app, 1, 4)
        grid = app.find("Data table")
        # The first car: 8.86005 + 0.128969 * 4^2.
        app.wait(lambda: app.key("ctrl+Home", *["Right"] * 3) or "10.92" in grid.description)


def test_levels() -> None:
    with App(DATA / "warpbreaks.csv") as app:
        app.set_model("breaks ~ tension")
        app.show_page("Data")
        dialog = open_column_dialog(app, 3, "l")
        app.click("H", "check box", dialog)
        app.click("M", "check box", dialog)
        app.press("_Merge Ticked Levels")
        app.wait(lambda: text_of(app.find("New name for “M”", within=dialog)) == "H")
        app.press("Move “L” Up")
        app.wait(lambda: not has_state(app.find("Move “L” Up"), "sensitive"))
        app.press("_Apply")
        app.wait_for_dialog(gone=True)
        read_fit(app, "tension[H]", "−12.36")


def test_filter_and_exclusions() -> None:
    with App(DATA / "warpbreaks.csv") as app:
        app.set_model("breaks ~ tension")
        app.show_page("Data")
        app.press("Filter…")
        dialog = app.wait_for_dialog()
        for picker, choice in (("Column", "wool"), ("Level", "A")):
            button = app.find(picker, "push button", dialog)
            app.press(button)
            app.press(choice, within=app.find(role="scroll pane", within=button.parent))
        app.find("27 of 54 rows are kept.", within=dialog)

        text = app.find("The filter as text", "text", dialog)
        assert text_of(text) == 'wool == "A"'
        text.queryEditableText().setTextContents('wool == "A" & breaks >= 20')
        app.wait(lambda: text_of(app.find("Value", "text", dialog)) == "20")
        app.press("_Apply")
        app.wait_for_dialog(gone=True)
        read_fit(app, "14.89")
        app.find('Models use only the rows where wool == "A" & breaks >= 20')
        app.press("Remove Filter")

        app.activate("win.select-rows", "5,9")
        app.find("Rows 5 and 9 are selected.")
        app.press("Exclude These Rows")
        app.find("Rows 5 and 9 are excluded from every model.")
        app.find(re.compile("52 of 54 rows"), within=app.page("Fit"))
        app.press("Restore All")
        app.read("14.72", within=app.page("Fit"))


# R's PlantGrowth, with a column for each group.
PLANTS = """ctrl,trt1,trt2
4.17,4.81,6.31\n5.58,4.17,5.12\n5.18,4.41,5.54\n6.11,3.59,5.5\n4.5,5.87,5.37
4.61,3.83,5.29\n5.17,6.03,4.92\n4.53,4.89,6.15\n5.33,4.32,5.8\n5.14,4.69,5.26
"""


def test_stacking() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plants.csv"
        path.write_text(PLANTS)
        with App(path) as app:
            app.press("Stack Them…")
            dialog = app.wait_for_dialog()
            app.read("4.17", "4.81", "6.31", re.compile("^30 rows"), within=dialog)
            app.click("trt2", "check box", within=dialog)
            app.read(re.compile("^20 rows"), within=dialog)
            app.click("Stack", "push button", within=dialog)
            app.wait_for_dialog(gone=True)
            app.find("20 rows · 3 columns")
            app.set_model("value ~ group")
            read_fit(app, re.compile("^.0.3710?$"))


def test_bands_and_labels() -> None:
    with App(DATA / "cars.csv") as app:
        dialog = open_column_dialog(app, 1, "u")
        app.type("Speed\tmph")
        apply(app)
        app.find("1 Edit")

        dialog = open_column_dialog(app, 1, "b")
        app.read("≤12", "15 rows", ">19", "12 rows", within=dialog)
        app.click("Values to cut at", within=dialog)
        app.type("10, 2o")
        app.find(re.compile("“2o” is not a number"), within=dialog)
        app.key("BackSpace")
        app.type("0")
        app.read("<10", "6 rows", "10–<20", "32 rows", within=dialog)
        apply(app)
        app.find("50 rows · 3 columns")
        app.set_model("dist ~ speed_band")
        read_fit(app, "28.49")
