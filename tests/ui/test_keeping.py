"""Work is never lost or replaced without a word. Slopes are R's, from lm."""

import re
import shutil
import tempfile
from pathlib import Path

from harness import DATA, App


def test_closing_asks_and_saves() -> None:
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "stopping.goodfit")
        with App(DATA / "cars.csv") as app:
            app.set_model("dist ~ speed")
            app.activate("win.open-example", "fuel")
            app.wait_for_dialog()
            app.key("Escape")
            app.wait_for_dialog(gone=True)

            app.key("ctrl+w")
            app.press("_Save")
            app.choose_file(saved.with_suffix(""))
            assert app.process.wait(30) == 0
        with App(saved) as app:
            app.read("3.932", within=app.page("Fit"))


def test_another_save_is_noticed() -> None:
    with App(DATA / "cars.csv") as app:
        saved = app.home / "study.goodfit"
        app.set_model("dist ~ speed")
        app.activate("win.save")
        app.choose_file(saved)
        app.find(re.compile("Saved “study"))
        theirs = saved.read_bytes().replace(b"\nrecipe ", b"\nrecipe 1", 1)
        saved.write_bytes(theirs)

        app.set_model("dist ~ log(speed)")
        app.activate("win.save")
        app.find(re.compile("changed by another window or program"))
        assert saved.read_bytes() == theirs
        app.press("_Replace")
        app.wait(lambda: b"log(speed)" in saved.read_bytes(), "the replaced analysis")

        app.activate("win.export-script")
        app.choose_file(app.home / "check.R")
        app.find(re.compile("“check-goodfit-data.R”"))
        app.press("_Export Both")
        app.wait((app.home / "check-goodfit-data.R").exists, "the script's data")


def test_closing_waits_for_an_export() -> None:
    with App() as app:
        app.activate("win.open-example", "articles")
        app.activate("win.export-report")
        app.press("Export…", within=app.wait_for_dialog())
        app.choose_file(app.home / "report.pdf")
        app.wait_for_dialog(gone=True)
        app.key("ctrl+w")
        assert app.process.wait(60) == 0
        assert (app.home / "report.pdf").read_bytes().endswith(b"%%EOF\n")


def test_recovery_after_a_kill() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with App(DATA / "cars.csv", home=home) as app:
            app.set_model("dist ~ speed")
            app.wait(lambda: any(b"dist ~ speed" in path.read_bytes()
                                 for path in home.rglob("recipe")), "the recovery copy")
        with App(home=home) as app:
            app.press("Recover")
            app.read("3.932", within=app.page("Fit"))


def test_the_data_file_is_watched_and_never_replaced() -> None:
    with App() as app:
        data = Path(shutil.copy(DATA / "cars.csv", app.home))
        app.activate("win.open")
        app.choose_file(data)
        app.set_model("dist ~ speed")

        app.activate("win.export-observations")
        app.choose_file(data.with_suffix(""))
        app.find(re.compile("is the file that the data came from"))
        app.key("Escape")
        assert data.read_bytes() == (DATA / "cars.csv").read_bytes()

        data.write_text("speed,dist\n1,2\n2,5\n3,6\n4,9.5\n")
        app.press("Reload")
        app.show_page("Fit")
        app.read("2.350", within=app.page("Fit"))


def test_a_bad_file_leaves_the_models() -> None:
    with App(DATA / "cars.csv") as app:
        (app.home / "empty.csv").touch()
        app.set_model("dist ~ speed")
        app.activate("win.open")
        app.choose_file(app.home / "empty.csv")
        app.press("_Discard")
        app.find(re.compile("“empty.csv”"))
        app.find("Model A: speed")
