"""Groupings in the real window. Expected values are lmerTest's."""

from harness import DATA, App


def test_slopes() -> None:
    with App(DATA / "sleepstudy.csv", size=(1300, 880)) as app:
        app.set_model("Reaction ~ Days")
        app.show_page("Fit")
        page = app.page("Fit")
        app.unfold("Groups, weights and more")
        app.pick("Rows are grouped by", "Subject")
        app.read("18 groups", "37.12")
        app.click("Subject: The effect of Days", "check box")
        app.read("24.74", "5.922", within=page)
        app.click("Subject: Let these be correlated", "check box")
        app.read("25.05", "5.988", within=page)
        app.pick("Rows are grouped by", "None")
        app.wait_gone("How do the groups differ?", within=page)


def test_split_plot() -> None:
    with App(DATA / "oats.csv", size=(1300, 880)) as app:
        app.set_model("Y ~ V * N")
        app.show_page("Fit")
        page = app.page("Fit")
        app.unfold("Groups, weights and more")
        app.pick("Rows are grouped by", "B")
        app.pick("And also by", "V")
        app.read("18 groups, nested in “B”", "214.5", "106.1")
        app.read("0.272", within=page)
        app.click("B:V: Each “B” has its own", "check box")
        app.read("3 groups, crossed with “B”", "7.938")
