"""Two nested logistic models compared and reported. Expected values are R's, from glm and anova."""

import re
import shutil
import subprocess
from pathlib import Path

from harness import DATA, App, has_state

MOST_ACTIONS = 16
EXTRA = ("race", "smoke", "ht", "ui")


def check_comparison(app: App) -> None:
    app.read("23.175", "233.12", "219.95", "242.85", "245.88", re.compile("10.907"),
             "Observed and expected events", re.compile("^Residuals"), within=app.page("Compare"))


def check_report(app: App, path: Path) -> None:
    app.wait(path.exists, "the report")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True).stdout
    for wanted in ("23.175", "233.12", "245.88", "Hosmer"):
        assert wanted in text, wanted


def test_by_pointer() -> None:
    with App(size=(1280, 800)) as app:
        data = shutil.copy(DATA / "birthwt.csv", app.home)
        app.click("Open a Table…", "push button")
        app.choose_file(data)
        app.pick("Response", "low")
        sidebar = app.find("Sidebar")
        app.point_at(app.find("Event", within=sidebar))
        for name in ("age", "lwt"):
            app.click(name, "check box", sidebar)
        app.click("Add a Copy of This Model", "push button", sidebar)
        app.point_at(app.find(re.compile("^Model B"), within=sidebar))
        for name in EXTRA:
            app.click(name, "check box", sidebar)
        app.show_page("Compare")
        check_comparison(app)

        app.click("Export", "push button")
        app.press("Export…", within=app.wait_for_dialog())
        app.choose_file(None)
        check_report(app, app.home / "birthwt report.pdf")
        print(f"# {app.actions} actions")
        assert app.actions <= MOST_ACTIONS, app.actions


def test_by_keyboard() -> None:
    with App() as app:
        data = shutil.copy(DATA / "birthwt.csv", app.home)
        app.key("ctrl+o")
        app.choose_file(data)
        sidebar = app.find("Sidebar")
        app.key("ctrl+r")
        app.find("Search the choices", within=sidebar)
        app.type("low\n")
        app.find("Event", within=sidebar)
        app.key("ctrl+f")
        app.type("age\nlwt\n")
        app.key("ctrl+d")
        app.type("".join(name + "\n" for name in EXTRA))
        app.key("alt+5")
        check_comparison(app)

        app.key("ctrl+e")
        app.wait_for_dialog()
        app.wait(lambda: has_state(app.find(role="text"), "focused"), "the title's entry")
        app.key("Return")
        app.choose_file(None)
        check_report(app, app.home / "birthwt report.pdf")
