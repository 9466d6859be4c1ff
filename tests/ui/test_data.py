"""Editing the data and choosing rows on the Data page. Slopes are R's, from lm."""

import re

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
