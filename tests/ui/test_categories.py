"""Responses with levels, by clicking alone. Expected values are from R: ordinal and nnet."""

import re

from harness import DATA, App, Widget, xdotool


def drag(app: App, source: Widget, target: Widget) -> None:
    app.point_at(source)
    xdotool("mousedown", 1, "sleep", 0.2)
    for across in (0.3, 0.4, 0.5):
        app.point_at(target, across)
        xdotool("sleep", 0.1)
    xdotool("mouseup", 1)


def test_from_a_cross_table_to_an_ordinal_model() -> None:
    with App(DATA / "womenlf.csv", size=(1280, 1000)) as app:
        app.pick("Response", "partic")
        app.click("region", "check box")
        page = app.page("Fit")
        app.read("Cross-table", "0.710", "0.102", within=page)
        app.find("Mosaic plot", "image", page)

        app.click("region", "check box")
        app.click("hincome", "check box")
        app.click("children", "check box")
        app.read("Multinomial logistic regression of “partic”", "434.88", within=page)
        app.find("Fitted probabilities", "image", page)

        app.pick("Family", "Ordinal")
        app.find("In What Order Do the Levels Go?")
        levels = app.find("Move “parttime” Up", "push button").parent.parent.parent
        app.point_at(levels)  # GTK drops a click that jumps from where a drop-down has closed.
        app.click("Move “parttime” Up", "push button")
        app.wait(lambda: app.labels(levels) == ["fulltime", "parttime", "not.work"], "the move")
        drag(app, levels[2], levels[0])
        app.wait(lambda: app.labels(levels) == ["not.work", "fulltime", "parttime"], "the drop")
        app.click("Move “parttime” Up", "push button")
        app.click("Use This Order", "push button")
        app.read("449.66", "not.work|parttime", within=app.page("Fit"))
        app.press("Try Freeing “children”", within=app.page("Fit"))
        app.read("440.36", within=app.page("Compare"))


def test_given_shares() -> None:
    with App(DATA.parent.parent / "data" / "examples" / "peas.csv", size=(1280, 1000)) as app:
        app.pick("Response", "pea")
        app.click("Count the Rows by “count”", "push button")
        page = app.page("Fit")
        app.read(re.compile("^The levels are not equally common"), within=page)
        for level, ratio in (("round green", 3), ("round yellow", 9), ("wrinkled yellow", 3)):
            app.click(level, "text", page)
            app.key("ctrl+a")
            app.type(f"{ratio}\n")
            app.read(re.compile(f'"{level}" = {ratio}'), within=page)
        app.read(re.compile("compatible with the expected shares.*0.47, p.=.0.925"), "G test",
                 "0.475", within=page)
