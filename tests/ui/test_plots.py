"""Pointing, selecting, zooming and exporting in plots. Rows are those of tests/data/duncan.csv."""

import re
import struct
import subprocess

from harness import DATA, App, Widget, has_state, xdotool


def open_scatter(app: App) -> Widget:
    app.show_page("Data")
    plot = app.find("education against income", "image")
    app.wait(lambda: app.extents(plot)[2] > 0, "the plot to be laid out")
    return plot


def wait_for_point(app: App, plot: Widget, key: str) -> str:
    """Presses the key until the plot has been painted and answers, and returns what it says."""
    def answered() -> str:
        if "(row " not in plot.description:
            xdotool("key", key, "sleep", 0.2)
        return str(plot.description) if "(row " in plot.description else ""
    return app.wait(answered, "a point")


def test_select_and_exclude() -> None:
    with App(DATA / "duncan.csv", size=(1400, 900)) as app:
        plot = open_scatter(app)

        def all_selected() -> bool:
            app.point_at(plot, 0.02, 0.01)
            xdotool("mousedown", 1)
            app.point_at(plot, 0.5, 0.5)
            app.point_at(plot, 0.995, 0.98)
            xdotool("mouseup", 1, "sleep", 0.2)
            return any(re.search(r"\b45 rows.*selected", text) for text in app.labels())
        app.wait(all_selected, "the dragged box to select")

        app.key("Escape")
        assert wait_for_point(app, plot, "Up").startswith("coal.miner (row 32)\neducation: 7\n")
        app.key("space")
        grid = app.find("Data table")
        app.wait(lambda: grid.description == "Row 32, job: coal.miner", "the row in the grid")
        app.key("Delete")
        app.wait(lambda: grid.description == "Row 32 (excluded), job: coal.miner", "the exclusion")


def test_enlarge_and_zoom() -> None:
    with App(DATA / "duncan.csv", size=(1400, 900)) as app:
        app.click(open_scatter(app))
        app.key("Return")
        large = app.wait_for_dialog()
        plot = app.find("education against income", "image", large)
        assert wait_for_point(app, plot, "Down").startswith("dentist (row 8)\neducation: 100\n")

        reset = app.find("Reset Zoom", "push button", large)
        assert not has_state(reset, "sensitive")
        app.key("plus")
        app.press(reset)
        app.wait(lambda: not has_state(reset, "sensitive"), "the whole plot")

        # The large plot follows the change: the dentist is no longer the highest point.
        app.key("space")
        app.press("Exclude Selected Rows", within=large)
        app.wait(lambda: "(row " not in plot.description, "the new plot")
        app.key("Escape")
        app.wait_for_dialog(gone=True)


def test_export() -> None:
    with App(DATA / "duncan.csv", size=(1400, 900)) as app:
        app.press("Export Plot", within=open_scatter(app).parent)
        dialog = app.wait_for_dialog()
        app.find("Width", "spin button", dialog).queryValue().currentValue = 25.4
        app.find("Height", "spin button", dialog).queryValue().currentValue = 12.7
        app.read("3000 × 1500 pixels", within=dialog)
        app.press("Export…", within=dialog)
        path = app.home / "figure.png"
        app.choose_file(path)
        app.wait(path.exists, "the file")
        assert struct.unpack(">II", path.read_bytes()[16:24]) == (3000, 1500)


def test_export_tells_of_exclusions() -> None:
    with App(DATA / "duncan.csv", size=(1400, 900)) as app:
        app.activate("win.exclude-rows", "6,16")
        app.show_page("Data")
        app.read(re.compile("from 43 rows"))
        app.press("Export Plot", within=open_scatter(app).parent)
        app.press("Export…", within=app.wait_for_dialog())
        path = app.home / "figure.pdf"
        app.choose_file(path)
        app.wait(path.exists, "the file")
        assert b"2 rows are excluded." in subprocess.check_output(["pdftotext", path, "-"])


def export(app: App, name: str) -> bytes:
    """Exports from the dialog that is open, and returns the words in the file."""
    app.press("Export…", within=app.wait_for_dialog())
    path = app.home / name
    app.choose_file(path)
    app.wait(path.exists, "the file")
    app.wait_for_dialog(gone=True)
    return subprocess.check_output(["pdftotext", path, "-"])


def test_edit_and_make_a_figure() -> None:
    with App(DATA / "duncan.csv", size=(1400, 900)) as app:
        card = open_scatter(app).parent
        app.press("Edit Plot", within=card)
        large = app.wait_for_dialog()
        app.find("Title", "text", large).queryEditableText().setTextContents("Schooling")
        limit = app.find("To", "text", large).queryEditableText()
        limit.setTextContents("much")
        app.read("An axis needs a number as its limit, not “much”.", within=large)
        limit.setTextContents("77")
        app.key("Escape")
        app.wait_for_dialog(gone=True)
        app.find("Schooling", "image")

        app.press("Plot Menu", within=card)
        app.press("Add to Figure", "menu item")
        app.set_model("prestige ~ income")
        app.show_page("Fit")
        app.press("Plot Menu", within=app.find("Fitted model", "image").parent)
        app.press("Add to Figure", "menu item")
        app.activate("win.export-figure")
        app.read("(b) Fitted model", within=app.wait_for_dialog())
        words = export(app, "figure.pdf")
        assert re.search(rb"\(a\) +Schooling", words) and re.search(rb"\(b\) +Fitted model", words)
        # Three occupations have an income above 77.
        assert b"3 points lie outside the axes." in words
