"""Tables, reports and the manual. Expected numbers are from R's glm() and lm()."""

import subprocess
import tempfile
from pathlib import Path

from harness import DATA, App, xdotool

MODEL = "binomial: low ~ age + lwt"


def clipboard(kind: str = "UTF8_STRING") -> str:
    command = ["xclip", "-out", "-selection", "clipboard", "-target", kind]
    return subprocess.run(command, capture_output=True, text=True).stdout


def pdf_text(app: App, path: Path) -> str:
    def read() -> str:
        return subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True).stdout
    return app.wait(read, path.name)


def test_taking_results_away() -> None:
    with App(DATA / "birthwt.csv", size=(1400, 1080)) as app:
        app.set_model(MODEL)
        app.show_page("Fit")
        page = app.page("Fit")
        app.press("Copy as Sentence", within=page)
        app.wait(lambda: "evidence of poor fit" in clipboard(), "the sentence")

        table = app.find("Std. error", within=page).parent
        app.click("age", within=table, button=3)
        app.find("Copy Table", "menu item", page)
        app.key("Return")
        app.wait(lambda: "\nage\t-0.03979\t0.03229\t" in clipboard(), "the table")
        assert '<td align="right">-0.03979</td>' in clipboard("text/html")

        app.click("(Intercept)", within=table, button=3)
        app.find("Save as CSV…", "menu item", page)
        app.key("Up", "Up", "Return")
        path = app.home / "table.csv"
        app.choose_file(path)
        app.wait(path.exists, "the file")
        assert "\nage,-0.0397879" in path.read_text()


def test_long_table_has_pages() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "levels.csv")
        path.write_text("y,g\n" + "".join(f"{i % 7},<b>&{i % 60:02}\n" for i in range(240)))
        with App(path) as app:
            app.set_model("y ~ g")
            app.show_page("Fit")
            card = app.find("1 to 25 of 60", within=app.page("Fit")).parent.parent
            app.press("Next Rows", within=card)
            app.read("26 to 50 of 60", "g[<b>&25]", within=card)

            # The page outlasts a refit.
            app.set_model("y ~ 0 + g")
            app.read("26 to 50 of 60", "3.000", within=card)


def export_pdf(app: App, dialog: object) -> str:
    app.press("Export…", within=dialog)
    app.choose_file(app.home / "study.pdf")
    return pdf_text(app, app.home / "study.pdf")


def test_report_follows_its_outline() -> None:
    with App(DATA / "birthwt.csv") as app:
        app.set_model(MODEL)
        app.activate("win.export-report")
        dialog = app.wait_for_dialog()
        app.type("Weights & <ages>")
        app.click("Full", "push button", dialog)
        xdotool("click", "--repeat", 15, "--delay", 10, 5)  # The wheel.
        app.click("Fit", "check box", dialog)
        text = export_pdf(app, dialog)
        assert "Weights & <ages>" in text and "Findings" in text
        assert "All measures" not in text and "Definitions" in text


def test_brief_report_with_table_one_a_name_and_a_pin() -> None:
    with App(DATA / "birthwt.csv", size=(1024, 640)) as app:
        app.set_model(MODEL)
        app.show_page("Data")
        app.press("Table 1…")
        app.read("23.2 (5.3)", "22.3 (4.5)", within=app.wait_for_dialog())
        app.key("Escape")
        app.wait_for_dialog(gone=True)
        app.press("Name This Model")
        app.wait_for_dialog()
        app.type("Mother alone\n")
        app.wait_for_dialog(gone=True)

        app.show_page("Fit")
        page = app.page("Fit")
        heading = app.find("All measures", "label", page)
        app.click("On This Page", None, page)
        app.press("All measures", within=page)
        app.wait(lambda: 0 < app.extents(heading)[1] < 640, "the jump")
        app.press("Pin to Report", within=heading.parent.parent)
        app.find("Unpin from Report", within=page)

        app.activate("win.export-report")
        text = export_pdf(app, app.wait_for_dialog())
        for wanted in ("Conclusion", "Mother alone", "Table 1.", "Odds ratio", "All measures"):
            assert wanted in text, wanted
        assert "Definitions" not in text


def test_printing() -> None:
    with App(DATA / "cars.csv", env={"GTK_PRINT_BACKENDS": "file"}) as app:
        app.set_model("dist ~ speed")
        app.activate("win.print")
        dialog = app.wait_for_dialog()
        app.click("Print to File", within=dialog)
        app.press("Print", within=dialog)
        assert "3.932" in pdf_text(app, app.home / "output.pdf")


def test_manual() -> None:
    with App() as app:
        app.key("F1")
        manual = app.wait_for_dialog()
        contents = app.find("Contents", within=manual)
        app.click("Which model for my data?", within=contents)
        app.read("1. What is the response?", within=manual)
