"""Curves in the real window. Expected values are R's, from nls and anova."""

import re

from harness import DATA, App


def test_two_ec50s_by_clicking() -> None:
    with App(DATA / "rabbits.csv", size=(1280, 900)) as app:
        sidebar = app.find("Sidebar")
        app.pick("Response", "pressure_rise")
        app.click("dose", "check box", sidebar)
        app.pick("Form of dose", "Dose-response")
        app.click("treatment", "check box", sidebar)
        for parameter in ("bottom", "top", "slope"):
            app.click(f"Separate {parameter} for each group", "check box", sidebar)
        app.show_page("Fit")
        app.read("ec50[MDL 72222]", "91.04", "ec50[saline]", "43.64", within=app.page("Fit"))

        app.show_page("Compare")
        app.read(re.compile("^The curves differ between the levels of “treatment”"), "39.58",
                 "0.4794", within=app.page("Compare"))


def test_formula_and_standard_curve() -> None:
    with App(DATA / "trees.csv", size=(1280, 900)) as app:
        sidebar = app.find("Sidebar")
        app.set_model("Volume ~ Girth")
        app.pick("Form of Girth", "Type a Formula")
        app.find("Hold b", "check box", sidebar)
        app.type("k * Girth^power\n")
        app.show_page("Fit")
        page = app.page("Fit")
        app.read("2.236", within=page)

        # With the power held at 2, k is lm's slope, 0.16635, and sqrt(30 / k) is 13.43.
        app.click("Hold power", "check box", sidebar)
        app.type("2")
        app.read("0.1664", within=page)
        (app.home / "unknowns.csv").write_text("tree,Volume\noak,30\nash,45\n")
        app.press("Read a File…", within=page)
        app.choose_file(app.home / "unknowns.csv")
        app.find("13.43")
