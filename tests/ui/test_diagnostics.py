"""The Diagnostics page and Predict. Expected values are R's, from lm, glm, glm.nb and predict."""

import csv
import math
import re

from harness import DATA, App, xdotool


def test_exclude_anscombes_outlier() -> None:
    with App(DATA / "anscombe.csv", size=(1400, 950)) as app:
        app.set_model("y3 ~ x3")
        app.show_page("Diagnostics")
        page = app.page("Diagnostics")
        app.read(re.compile("^The model cannot explain row 3,"), within=page)
        plot = app.find("Residuals against fitted values", "image", page)

        # The outlier is alone in the upper half of the plot.
        def dragged_round_it() -> bool:
            app.point_at(plot, 0.3, 0.01)
            xdotool("mousedown", 1)
            app.point_at(plot, 0.6, 0.2)
            app.point_at(plot, 0.99, 0.4)
            xdotool("mouseup", 1, "sleep", 0.2)
            return app.peek("Exclude This Row", "push button") is not None
        app.wait(dragged_round_it, "the selection")

        app.show_page("Data")
        grid = app.find("Data table")
        app.wait(lambda: grid.description.startswith("Row 3,"), "the row in the grid")
        app.press("Exclude This Row")
        app.show_page("Fit")
        app.read("0.3454", within=app.page("Fit"))


def test_mend_overdispersion() -> None:
    with App(DATA / "quine.csv") as app:
        app.set_model("poisson: Days ~ Eth + Age")
        app.show_page("Diagnostics")
        app.press("Try the Family “Negative binomial”", within=app.page("Diagnostics"))
        app.read("poisson: Days ~ Eth + Age", "negbin: Days ~ Eth + Age", "2347.35", "1107.80",
                 within=app.page("Compare"))


def test_predict() -> None:
    with App(DATA / "cars.csv") as app:
        app.set_model("dist ~ speed")
        app.activate("win.add-step", "missing speed -99")
        app.show_page("Data")
        app.find("1 Edit")
        app.activate("win.predict", "")
        dialog = app.wait_for_dialog()
        speed = app.find("speed", "text", dialog).queryEditableText()
        speed.setTextContents("21")
        app.read("65.00", "33.42 to 96.58", within=dialog)
        speed.setTextContents("fast")
        app.read(re.compile("^Give “speed” a value"), within=dialog)

        new, saved = app.home / "new.csv", app.home / "saved.csv"
        new.write_text("car,speed\nslow,21\nfast,40\nlost,-99\n")
        app.press("Load a File…", within=dialog)
        app.choose_file(new)
        app.read("139.7", "Extrapolated: “speed” is outside the data", within=dialog)
        app.press("Save…", within=dialog)
        app.choose_file(saved)
        app.wait(saved.exists, "the file")
        rows = list(csv.DictReader(saved.read_text(encoding="utf-8-sig").splitlines()))
        assert [row["car"] for row in rows] == ["slow", "fast", "lost"]
        assert [row["speed"] for row in rows] == ["21", "40", ""]
        assert math.isclose(float(rows[1]["new_upper"]), 177.10337042, rel_tol=1e-9)


def test_follow_the_remedies() -> None:
    with App(DATA / "sleepstudy.csv") as app:
        app.set_model("Reaction ~ Days")
        app.show_page("Diagnostics")
        page = app.page("Diagnostics")
        app.press("Follow the Remedies to the End", within=page)
        app.read(re.compile("^2 remedies lead to"), re.compile("^Step 1: The rows come in groups"),
                 within=page)
        app.press("Try the Last Model", within=page)
        app.read("Reaction ~ Days + (Days | Subject)", within=app.page("Compare"))
