"""Retakes the manual's pictures:  tests/ui/run.py build/goodfit tests/ui/screenshots.py"""

import subprocess
import time
from pathlib import Path

from harness import BORDER, App, xdotool

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"


def take(app: App, name: str) -> None:
    """Waits for two pictures in a row to be the same, and keeps one."""
    path, previous = IMAGES / name, b""
    xdotool("mousemove", 1900, 1090)
    while True:
        time.sleep(1)
        app.screenshot(path)
        subprocess.run(["mogrify", "-shave", f"{BORDER}x{BORDER}", "+repage", "-strip",
                        "-define", "png:exclude-chunks=date,time", path],
                       check=True)
        if path.read_bytes() == previous:
            return
        previous = path.read_bytes()


def test_take_pictures() -> None:
    IMAGES.mkdir(exist_ok=True)
    with App(size=(1024, 640)) as app:
        take(app, "welcome.png")
        app.activate("open-example", "fuel")
        app.find("Findings")
        take(app, "diagnostics.png")

        app.activate("open-example", "birthwt")
        app.find("Coefficients")
        app.show_page("Compare")
        app.find("23.175")
        take(app, "compare.png")

        app.show_page("Fit")
        app.resize(1360, 850)
        take(app, "fit.png")
