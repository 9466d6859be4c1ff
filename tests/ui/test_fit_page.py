"""The Fit page in the real window. Expected values are R's, from glm and lm."""

import re

from harness import DATA, App


def test_logistic_page() -> None:
    with App(DATA / "birthwt.csv") as app:
        app.set_model("binomial: low ~ age + lwt + race + smoke + ht + ui")
        app.show_page("Fit")
        page = app.page("Fit")
        app.read(re.compile("^No evidence of poor fit"), "10.907", "219.95", "39%", within=page)

        app.find("Cut-off", "spin button", page).queryValue().currentValue = 0.3
        app.read("73%", "86", within=page)


def test_first_plot_is_whole_and_passed_tests_unfold() -> None:
    with App(DATA / "birthwt.csv", size=(1024, 640)) as app:
        app.set_model("ftv ~ lwt + race")
        app.show_page("Fit")
        page = app.page("Fit")
        app.find("Open Diagnostics", within=page)
        plot = app.find(re.compile("^Fitted model"), "image", page)
        app.wait(lambda: sum(app.extents(plot)[1::2]) <= 645, "the whole plot")

        app.set_model("binomial: low ~ age + lwt")
        app.read("No misfit found", within=page)
        assert app.peek("Hosmer-Lemeshow test", "image", page) is None
        app.press("Plot", within=page)
        app.find("Hosmer-Lemeshow test", "image", page)


def test_one_value_against_the_rest() -> None:
    with App(DATA / "birthwt.csv") as app:
        app.set_model("binomial: race ~ lwt")
        app.show_page("Fit")
        app.find(re.compile("Choose one as the event"), within=app.page("Fit"))
        app.pick("Event", "black")
        app.read("Logistic regression of “race” (event: black)", "147.31")

        app.set_model("binomial: ftv ~ lwt")
        app.find(re.compile("If they are codes"), within=app.find("Sidebar"))
        app.pick("Event", "2")
        app.read("Logistic regression of “ftv” (event: 2)", "168.27")


def test_events_of_a_column_that_was_never_in_sight() -> None:
    with App(size=(1024, 640)) as app:
        rows = [[f"x{j}" for j in range(80)] + ["code"]]
        rows += [[str(i * (j + 2) % 7) for j in range(80)] + [str(i % 3)] for i in range(30)]
        (app.home / "wide.csv").write_text("".join(",".join(row) + "\n" for row in rows))
        app.key("ctrl+o")
        app.choose_file(app.home / "wide.csv")
        app.set_model("binomial: code ~ x0")
        app.show_page("Fit")
        app.find(re.compile("If they are codes"), within=app.find("Sidebar"))
        app.pick("Event", "2")
        app.read("Logistic regression of “code” (event: 2)")


def test_a_small_effect_is_given_for_a_larger_step() -> None:
    """R's coef(lm(lwt ~ bwt)) gives 0.007789 for each gram."""
    with App(DATA / "birthwt.csv") as app:
        app.set_model("lwt ~ bwt")
        app.show_page("Fit")
        app.read("bwt: per 100", re.compile(r"^0\.78\s\("), "0.007789")


def test_verdict_offers_the_fix() -> None:
    with App(DATA / "anscombe.csv") as app:
        app.set_model("y2 ~ x2")
        app.show_page("Fit")
        page = app.page("Fit")
        app.read(re.compile("^The model misses a bend"), within=page)
        app.click("Prediction band", within=page)
        app.read(re.compile("should hold 95% of new observations"), within=page)
        app.press("Open Diagnostics", within=page)
        app.page("Diagnostics")
