"""A response with no predictors in the real window. Expected values are fitdistrplus's."""

import re

from harness import DATA, App


def test_rank_and_hold() -> None:
    with App(DATA / "trees.csv") as app:
        app.pick("Response", "Volume")
        app.show_page("Fit")
        app.read("Gaussian distribution of “Volume”", "16.17", within=app.page("Fit"))

        app.press("Rank the Families", within=app.page("Fit"))
        page = app.page("Compare")
        app.read(re.compile("^Inverse Gaussian ranks first"), "254.5", "255.9", within=page)
        app.press("Add", within=page)
        app.read("invgauss: Volume ~ 1", within=page)
        app.press("Close the Ranking", within=page)
        app.wait_gone("Which family fits best?", within=page)

        app.pick("Family", "Gamma")
        app.show_page("Fit")
        page = app.page("Fit")
        app.read("3.886", "0.1288", "255.45", within=page)
        app.click("Hold", "push button", page)
        app.read("253.45", within=page)
        app.click("Rate", "text", app.find("Sidebar"))
        app.type("0.5")
        app.read(re.compile("do not follow the stated distribution"), within=page)
