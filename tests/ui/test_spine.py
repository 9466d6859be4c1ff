"""From an empty window to numbers and files. Expected values are R's, from glm and lm."""

import re

from harness import DATA, App, has_state, text_of


def test_file_to_plot() -> None:
    with App() as app:
        app.click("Open a Table…", "push button")
        app.choose_file(DATA / "cars.csv")
        app.pick("Response", "dist")
        app.click("speed", "check box")
        app.read("3.932", "0.651", within=app.page("Fit"))

        app.find("Fitted model", "image")
        app.click("Export Plot", "push button", app.page("Fit"))
        app.press("Export…", within=app.wait_for_dialog())
        app.choose_file(app.home / "fit.svg")
        app.wait((app.home / "fit.svg").exists, "the plot")
        assert "<svg" in (app.home / "fit.svg").read_text()


def test_exposure_is_logged() -> None:
    with App(DATA / "mtcars.csv", size=(1280, 1000)) as app:
        text = app.find("Model text", within=app.find("Sidebar"))

        def expect(model: str) -> None:
            app.wait(lambda: re.fullmatch(model, text_of(text)) is not None, model)

        app.pick("Response", "hp")
        app.find(re.compile("Gaussian distribution"), within=app.page("Fit"))
        app.unfold("Groups, weights and more")
        app.pick("Exposure or offset", "disp")
        expect(r"negbin: hp ~ .*offset\(log\(disp\)\)")

        app.pick("Family", "Gaussian")
        expect(r".*hp ~ .*offset\(disp\)")
        app.pick("Family", "Poisson")
        expect(r"poisson: hp ~ .*offset\(log\(disp\)\)")


def test_clicks_and_text_stay_in_step() -> None:
    with App(DATA / "ships.csv", size=(1280, 1000)) as app:
        sidebar = app.find("Sidebar")
        text = app.find("Model text", within=sidebar)

        def expect(model: str) -> None:
            app.wait(lambda: text_of(text) == model, model)

        app.set_model("poisson: incidents ~ type + year")
        app.wait(lambda: has_state(app.find("year", "check box", sidebar), "checked"))
        app.pick("Form of year", "category")
        app.pick("Form of type", "C")
        expect('poisson: incidents ~ factor(type, ref="C") + factor(year)')

        app.key("ctrl+l", "ctrl+a")
        app.type("incidents ~ period + yaer\n")
        app.find(re.compile("“yaer”.*“year”"), within=sidebar)
        app.key("ctrl+a")
        app.type("negbin: incidents ~ period + year\n")
        app.wait(lambda: has_state(app.find("period", "check box", sidebar), "checked"))
        assert not has_state(app.find("type", "check box", sidebar), "checked")

        app.unfold("Interactions")
        app.pick("First term of a new interaction", "period")
        app.pick("Second term of a new interaction", "year")
        app.unfold("Dispersion")
        app.pick("Add a predictor of the dispersion", "type")
        app.unfold("Groups, weights and more")
        app.pick("Exposure or offset", "service")
        expect("negbin: incidents ~ period + year + period:year + offset(log(service))"
               "; dispersion ~ type")

        # Some ships have no months of service, and the log of 0 is refused in place.
        app.show_page("Fit")
        app.find(re.compile("service.*rows? \\d"), within=app.page("Fit"))
        app.key("ctrl+z")
        expect("negbin: incidents ~ period + year + period:year; dispersion ~ type")


def test_wide_table() -> None:
    with App() as app:
        wide = app.home / "wide.csv"
        rows = [[f"x{j}" for j in range(5000)]]
        rows += [[f"{(i * i * (j + 3) + i) % 101}.5" for j in range(5000)] for i in range(20)]
        wide.write_text("".join(",".join(row) + "\n" for row in rows))
        app.activate("win.open")
        app.choose_file(wide)
        app.pick("Response", "x4999")
        app.key("ctrl+f")
        app.type("x4000\nx40\n")
        text = app.find("Model text")
        app.wait(lambda: text_of(text).endswith("x4999 ~ x4000 + x40"), "the model")
