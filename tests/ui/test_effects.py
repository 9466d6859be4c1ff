"""The Effects page in the real window. Expected values are R's, from emmeans, glm and predict."""

import re

from harness import DATA, App, xdotool


def test_comparisons() -> None:
    with App(DATA / "warpbreaks.csv", size=(1280, 1000)) as app:
        app.set_model("breaks ~ tension")
        app.show_page("Fit")
        app.press("Open Effects", within=app.page("Fit"))
        page = app.page("Effects")
        app.read(re.compile(r"L rather than H, the mean of “breaks” is 14\.7 higher.*Tukey"),
                 "M vs L", "0.038", within=page)
        app.point_at(page, 0.01, 0.5)
        xdotool("click", "--repeat", 5, "--delay", 5, 5)
        app.click("Compare", "combo box", page)
        app.key("Down", "Return")
        app.read(re.compile("by Dunnett’s method"), within=page)
        app.wait_gone("M vs L", within=page)


def test_a_changed_step() -> None:
    with App(DATA / "birthwt.csv") as app:
        app.set_model("binomial: low ~ lwt + smoke")
        app.activate("win.add-step", "label lwt Weight lb")
        app.show_page("Effects")
        page = app.page("Effects")
        app.read(re.compile(r"^For each 10\slb more in “Weight”.*odds ratio 0\.875"), within=page)
        app.find("Step in Weight", "spin button", page).queryValue().currentValue = 20
        app.read(re.compile(r"^For each 20\slb more in “Weight”.*odds ratio 0\.766"), within=page)
        app.activate("win.add-step", "rename lwt mother")
        app.wait_gone(re.compile("lwt"), "label", page)
        app.read(re.compile(r"^For each 20\slb more"), within=page)


def test_the_prediction_follows_a_slider() -> None:
    with App(DATA / "cars.csv") as app:
        app.set_model("dist ~ speed")
        app.show_page("Effects")
        page = app.page("Effects")
        app.read("41.41", within=page)
        slider = app.find("speed", "slider", page)
        app.point_at(page, 0.01, 0.5)
        xdotool("click", "--repeat", 40, "--delay", 5, 5)
        app.click(slider)
        app.key("End", *["Left"] * 4)
        app.read("65.00", "33.42 to 96.58", within=page)

        # The slider stays in hand while the prediction is recomputed.
        app.point_at(slider)
        xdotool("mousedown", 1)
        app.wait_gone("65.00", within=page)
        xdotool("mousemove_relative", "--", -300, 0)
        app.read("−1.849", within=page)
        xdotool("mouseup", 1)


def test_crude_profile_and_held_values() -> None:
    with App(DATA / "birthwt.csv", size=(1280, 1000)) as app:
        app.set_model("binomial: low ~ lwt + smoke")
        app.show_page("Effects")
        page = app.page("Effects")
        app.click("Crude estimates", "check box", page)
        app.read("Reference", re.compile(r"^2\.02\s\(1\.08\sto\s3\.78\)"), within=page)
        app.click("Intervals", "combo box", page)
        app.key("Down", "Return")
        app.read(re.compile(r"\(1\.04\sto\s3\.73\)"), within=page)
        app.press("Values at which predictors are held", None, page)
        app.find("lwt", "spin button", page).queryValue().currentValue = 150
        app.read(re.compile(r"^0\.20[12]"), re.compile(r"^Held at lwt\s=\s150"), within=page)
        app.show_page("Fit")
        app.read(re.compile(r"\(1\.04\sto\s3\.73\)"), within=app.page("Fit"))
