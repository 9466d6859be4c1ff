"""Every control has a name that a screen reader can say."""

import re

import pyatspi

from harness import App, Widget, walk

CONTROLS = {"push button", "toggle button", "check box", "radio button", "combo box", "text",
            "button", "entry", "spin button", "slider", "page tab", "menu item"}


def is_named(widget: Widget) -> bool:
    relations = (relation.getRelationType() for relation in widget.getRelationSet())
    # GTK's own stand-in for a missing name is that of the widget's class.
    return bool(widget.name and not widget.name.startswith(("Gtk", "Adw", "Gf"))
                or pyatspi.RELATION_LABELLED_BY in relations)


def list_unnamed(top: Widget) -> list[str]:
    """The parts of a named control, such as the arrows of a spin button, need no names."""
    role = top.getRoleName()
    if role in CONTROLS:
        return [] if is_named(top) else [f"{role} {[part.name for part in walk(top)]}"]
    return [f"{top.name}/{found}" for child in top for found in list_unnamed(child)]


def test_every_control_has_a_name() -> None:
    unnamed: list[str] = []
    with App() as app:
        def inspect(top: Widget) -> None:
            unnamed.extend(app.wait(lambda: [list_unnamed(top)])[0])

        inspect(app.window)
        app.press("Low birth weight")
        for fold in ("Interactions", "Groups, weights and more"):
            app.unfold(fold)
        for page, last in (("Fit", "Coefficients"), ("Data", "Data page"),
                           ("Diagnostics", "Diagnostics page"), ("Compare", "23.175")):
            app.show_page(page)
            app.find(last)
            inspect(app.window if page == "Fit" else app.page(page))

        for action, target in (("filter", None), ("predict", ""), ("import-settings", None),
                               ("export-report", None), ("export-plots", None),
                               ("preferences", None), ("help", None)):
            app.activate(action, target)
            inspect(app.wait_for_dialog())
            app.key("Escape")
            app.wait_for_dialog(gone=True)
    assert not unnamed, "\n".join(unnamed)


def test_results_are_spoken() -> None:
    """A button on a verdict or a tile lies in a group that is named after what it shows."""
    with App() as app:
        app.activate("open-example", "birthwt")
        app.find("Explain", within=app.find("AIC: 219.95"))
        verdict = app.find(re.compile("^No evidence of poor fit.*does not prove"))
        app.find("Copy as Sentence", within=verdict)
        app.key("F10")
        app.find("Save As…", "menu item")
