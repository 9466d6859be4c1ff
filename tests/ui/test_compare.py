"""The Compare page in the real window. Expected values are R's, from glm, lm and anova."""

import re

from harness import DATA, App


def test_nested_logistic_models() -> None:
    with App(DATA / "birthwt.csv") as app:
        app.set_model("binomial: low ~ age + lwt")
        app.activate("win.add-model", "binomial: low ~ age + lwt + race + smoke + ht + ui")
        page = app.page("Compare")
        app.read("23.175", "5", "233.12", "219.95", "242.85", "245.88", "10.907",
                 re.compile("^BIC prefers the simpler model A"), "RMSE, held out", within=page)
        app.find("Likelihood-ratio test: A within B", "image", page)

        app.press("Add the Null Model", within=page)
        app.read("binomial: low ~ 1", "236.67", "30.724", within=page)


def test_helpers_start_from_one_model() -> None:
    with App(DATA / "cars.csv") as app:
        app.set_model("dist ~ speed")
        app.show_page("Compare")
        page = app.page("Compare")
        app.press("Add Polynomials", within=page)
        app.read("dist ~ poly(speed, 3)", "419.16", "418.77", "419.88", "2.296", within=page)


def test_leave_one_out() -> None:
    with App(DATA / "mtcars.csv") as app:
        app.set_model("mpg ~ wt + hp")
        app.show_page("Compare")
        page = app.page("Compare")
        app.find("RMSE, held out", within=page)
        app.click("Leave one out", "check box", page)
        app.read("2.775", within=page)
