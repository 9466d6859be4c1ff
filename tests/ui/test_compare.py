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


def test_search_adds_its_best_model() -> None:
    with App(DATA / "mtcars.csv") as app:
        app.set_model("mpg ~ cyl + disp + hp + drat + wt + qsec + am")
        app.show_page("Compare")
        page = app.page("Compare")
        app.press("Search the Terms", within=page)
        app.read(re.compile("^All 128 subsets"), "156.4", within=page)
        app.find("How much the search flatters its choice", within=page)
        app.activate("win.keep-terms", "disp")
        app.read(re.compile("^All 64 subsets"), "158.9", within=page)
        app.press("Add", within=page)
        app.read("158.85", within=page)


def test_validation_on_rows_set_aside_and_on_a_file() -> None:
    with App(DATA / "birthwt.csv") as app:
        app.set_model("binomial: low ~ lwt + smoke + ht")
        app.activate("win.add-model", "binomial: low ~ lwt")
        page = app.page("Compare")
        app.press("Set Rows Aside…", within=page)
        dialog = app.wait_for_dialog()
        app.find("The condition as text", "text", dialog).queryEditableText().setTextContents(
            "age > 24")
        app.read("69 of 189 rows are set aside.", within=dialog)
        app.press("_Apply", within=dialog)

        # pROC's AUC, and DeLong's p.
        app.read(re.compile("^Scored on 69 rows where"), re.compile("^0.759"), "0.461", within=page)

        (app.home / "later.csv").write_text("lwt,smoke,ht,low\n100,yes,no,1\n180,no,no,0\n")
        app.press("Validate on a File…", within=page)
        app.choose_file(app.home / "later.csv")
        app.read(re.compile("^Scored on 2 rows of “later.csv”"), within=page)
        app.press("Stop Validating", within=page)
        app.wait_gone(re.compile("^Scored on"), within=page)
