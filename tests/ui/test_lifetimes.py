"""Values that are only bounds, by clicking alone. Expected values are R's, from survreg."""

import re

from harness import DATA, App, text_of


def test_lifetimes() -> None:
    with App(DATA / "veterans.csv", size=(1280, 1000)) as app:
        text = app.find("Model text", within=app.find("Sidebar"))
        app.pick("Response", "days")
        app.click("performance", "check box")
        app.pick("Family", "Weibull")
        app.pick("Censoring", "Some still running")
        app.pick("Event if", "died = yes")
        app.wait(lambda: text_of(text) == 'weibull: days | event(died == "yes") ~ performance')
        app.read("0.03499", "Time ratio", within=app.page("Fit"))
        app.find("Survival curves", "image")


def test_cells_below_a_limit() -> None:
    with App() as app:
        path = app.home / "lead.csv"
        path.write_text("site,lead\n" + "".join(
            f"{i},{'<0.5' if i % 4 == 0 else 0.6 + i * i / 50}\n" for i in range(24)))
        app.click("Open a Table…", "push button")
        app.choose_file(path)
        app.click("Keep as Bounds", "push button")
        app.pick("Response", "lead")
        app.find(re.compile("Log-normal"), within=app.page("Fit"))
        app.find(re.compile("6 censored"), within=app.page("Fit"))
