"""Serial correlation and survey weights in the sidebar."""

import re

from harness import DATA, App, text_of


def test_serial_correlation() -> None:
    with App(DATA / "sleepstudy.csv", size=(1280, 1000)) as app:
        sidebar = app.find("Sidebar")
        text = app.find("Model text", within=sidebar)

        app.set_model("Reaction ~ Days")
        app.show_page("Fit")
        app.unfold("Groups, weights and more")
        app.pick("Rows follow in time", "Days")
        app.find(re.compile("a series has one row for each time"), within=app.page("Fit"))
        app.pick("One series for each", "Subject")
        app.wait(lambda: text_of(text).endswith("Reaction ~ Days; errors ar1(Days | Subject)"))
        app.find(re.compile("Linear regression.*serial"), within=app.page("Fit"))
        app.pick("Rows follow in time", "No")
        app.wait(lambda: text_of(text).endswith("Reaction ~ Days"))


def test_survey_weights() -> None:
    with App(DATA / "schools.csv", size=(1280, 1000)) as app:
        sidebar = app.find("Sidebar")
        text = app.find("Model text", within=sidebar)

        app.set_model("api00 ~ meals")
        app.show_page("Fit")
        app.unfold("Groups, weights and more")
        app.pick("Weights", "pw")
        app.wait(lambda: text_of(text).endswith("api00 | sampling(pw) ~ meals"))
        app.find(re.compile("survey weights “pw”"), within=app.page("Fit"))
        app.click("How precisely it was measured", within=sidebar)
        app.wait(lambda: text_of(text).endswith("api00 | weights(pw) ~ meals"))
