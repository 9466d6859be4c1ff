"""The import bar and the import settings in the real window."""

import re
import struct
import tempfile
from pathlib import Path

from harness import DATA, App, Widget

LEAD = """Laborbuch

Größe;Blei
1,5;2
2,5;<2
3,5;3
4,5;6
"""


def choose(app: App, dialog: Widget, setting: str, choice: str) -> None:
    drop_down = app.find(re.compile("^" + setting), "combo box", dialog)
    app.click(drop_down)
    items = app.find(role="list", within=drop_down)
    item = app.wait(lambda: next((item for item in items if choice in app.labels(item)), None))
    app.key("Tab", "Home", *["Down"] * item.getIndexInParent(), "Return")


def find_settings(app: App) -> Widget:
    return app.wait(lambda: next((w for w in app.root if w and w.name == "Import Settings"), None))


def open_file(app: App, path: Path) -> None:
    app.activate("win.open")
    app.choose_file(path)


def test_encoding_is_chosen_and_remembered() -> None:
    with tempfile.TemporaryDirectory() as folder, App() as app:
        path = Path(folder) / "lead.csv"
        path.write_bytes(LEAD.encode("cp1252"))
        open_file(app, path)
        dialog = find_settings(app)
        choose(app, dialog, "Encoding", "Western (Windows-1252)")
        app.read(re.compile("^Rows: 4. Columns: 2."), "Semicolon", within=dialog)
        app.press(re.compile("Import$"), within=dialog)

        # R: coef(lm(c(2, 1, 3, 6) ~ c(1.5, 2.5, 3.5, 4.5)))
        app.press("Use Half the Limit", within=app.find("How the file was read"))
        app.find(re.compile("count as half of it"))
        app.set_model("Blei ~ Größe")
        app.show_page("Fit")
        app.read("1.400", "−1.200")

        open_file(app, path)
        app.press(re.compile("Discard"))
        app.read(re.compile("chose last time"), re.compile("^Rows: 4."),
                 within=find_settings(app))


def test_scatter_plot_gives_the_correlation() -> None:
    # R: cor.test(cars$speed, cars$dist)
    with App(DATA / "cars.csv") as app:
        app.show_page("Data")
        app.find(re.compile(r"^Correlation r = 0\.807 \(95% interval 0\.682 to 0\.886\)"))


def test_second_table_and_mixed_units() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plates.csv"
        path.write_text("well,signal\n1,8.5\n2,9.5\n3,7.5\n\n"
                        "mass,lap\n2 kg,1:02.5\n3 kg,1:10.0\n500 g,0:58.5\n4 kg,1:21.5\n")
        with App(path) as app:
            app.show_page("Data")
            bar = app.find("How the file was read")
            app.press("Open the Next Table", within=bar)
            app.find(re.compile("another unit than the rest"))
            app.press("Convert Them", within=bar)
            app.find(re.compile("other units are converted"))


def write_weighted_sav(path: Path) -> None:
    """An uncompressed SPSS file of three numbers a case, which is weighted by the third."""
    rows = [(0, 0, 40), (1, 0, 10), (0, 1, 15), (1, 1, 35)]
    data = struct.pack("<4s60s5id9s8s67x", b"$FL2", b"@(#) SPSS DATA FILE", 2, 3, 0, 3, len(rows),
                       100, b"01 Jan 24", b"00:00:00")
    for name in (b"Y", b"X", b"W"):
        data += struct.pack("<6i8s", 2, 0, 0, 0, 0x50800, 0x50800, name.ljust(8))
    data += struct.pack("<2i", 999, 0)
    path.write_bytes(data + b"".join(struct.pack("<3d", *row) for row in rows))


def test_saved_weight_is_used_until_stopped() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_weighted_sav(Path(folder) / "counts.sav")
        with App(Path(folder) / "counts.sav") as app:
            app.find(re.compile("cases weighted by “W”"))
            app.set_model("binomial: Y ~ X")
            app.show_page("Fit")

            # log(35 / 15 / (10 / 40))
            app.read(re.compile("weighted by “W” · 100 observations"), "2.234")
            app.press("Stop Weighting", within=app.page("Fit"))
            app.read(re.compile("^4 rows · 2 events · binomial"))
