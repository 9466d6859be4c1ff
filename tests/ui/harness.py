"""Drives the real window: AT-SPI finds and reads widgets, and xdotool clicks and types.

A test is a function named test_* in a file named test_*.py in this folder; run.py finds it.

    def test_slope() -> None:
        with App(DATA / "cars.csv") as app:
            app.set_model("dist ~ speed")
            app.show_page("Fit")
            app.find("3.932")

A name is matched whole, or by re.search if it is a compiled pattern. Whatever looks for a widget
polls until it is there, so tests never sleep.
"""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyatspi  # type: ignore
from gi.repository import Gio, GLib  # type: ignore

# AT-SPI grumbles about a cache that GTK offers only a moment after it has announced itself.
GLib.log_set_handler("dbind", GLib.LogLevelFlags.LEVEL_WARNING, lambda *_: None)

DATA = Path(__file__).resolve().parent.parent / "data"
PATIENCE = float(os.environ.get("GOODFIT_TEST_PATIENCE", "30"))
BORDER = 5  # What GTK draws round a window when there is no compositor.

# What newer versions of GTK and AT-SPI call some of the same widgets.
NEWER_ROLES = {"push button": ("button", "toggle button"), "text": ("entry",)}

Widget = Any
Name = str | re.Pattern[str] | None


def xdotool(*arguments: object) -> str:
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def walk(widget: Widget) -> Iterator[Widget]:
    """The widget and all within it, in reading order."""
    yield widget
    for index in range(widget.childCount):
        child = widget.getChildAtIndex(index)
        if child is not None:
            yield from walk(child)


def has_state(widget: Widget, state: str) -> bool:
    """For states such as "checked", "selected", "focused" and "sensitive"."""
    return bool(widget.getState().contains(getattr(pyatspi, "STATE_" + state.upper())))


def text_of(widget: Widget) -> str:
    """What an entry or a text view holds."""
    text = widget.queryText()
    return str(text.getText(0, text.characterCount))


def matches(widget: Widget, name: Name, role: str | None) -> bool:
    if isinstance(name, str):
        # GTK names a button with a mnemonic twice over, as in "_Save Save", or later "Save".
        found = widget.name
        plain = name.replace("_", "")
        if found not in (name, plain) and found.replace("_", "") != f"{plain} {plain}":
            return False
    elif name is not None and not name.search(widget.name):
        return False
    return role is None or widget.getRoleName() in (role, *NEWER_ROLES.get(role, ()))


class App:
    """One run of Goodfit in a home of its own. GLib warnings are fatal, and fail the test."""

    def __init__(self, *arguments: object, size: tuple[int, int] | None = None,
                 env: dict[str, str] | None = None, home: Path | None = None) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="goodfit-")
        self.home = home or Path(self._scratch.name)
        self.actions = 0  # Clicks, keys and typed texts, as a user would count them.
        self._log = Path(self._scratch.name) / ".log"
        modules = Path(os.environ["GOODFIT"]).parent / "tests" / "ui"  # See toolkit-faults.c.
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [os.environ["GOODFIT"], *map(str, arguments)], stderr=log, cwd=self.home,
                env={**os.environ, "HOME": str(self.home), "G_DEBUG": "fatal-warnings",
                     "GIO_EXTRA_MODULES": str(modules), **(env or {})})
        try:
            self.root = self.wait(self._find_root, "the application")
            self.window = self.wait(lambda: self.root.childCount and self.root[0], "the window")
            self.window_id = self.wait(self._active_window, "the focus")
            if size is not None:
                self.resize(*size)
        except BaseException:
            self.process.kill()
            raise

    def __enter__(self) -> "App":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        status = self.process.poll()
        if error is not None and "GOODFIT_TEST_FAILURES" in os.environ:
            self.screenshot(Path(os.environ["GOODFIT_TEST_FAILURES"]) / "window-failure.png")
        self.process.kill()
        self.process.wait()
        log = self._log.read_text(errors="replace")
        self._scratch.cleanup()
        assert status in (None, 0, -9), f"Goodfit ended with status {status}:\n{log}"

    def _find_root(self) -> Widget:
        for app in pyatspi.Registry.getDesktop(0):
            if app is not None and app.get_process_id() == self.process.pid:
                return app
        return None

    def _active_window(self) -> str:
        active = xdotool("getactivewindow")
        mine = active and xdotool("getwindowpid", active) == str(self.process.pid)
        return active if mine else ""

    # Looking

    def wait(self, probe: Callable[[], object], what: str = "a condition") -> Any:
        """Polls until the probe returns something true, or a widget, and returns that."""
        deadline = time.monotonic() + PATIENCE
        while True:
            running = self.process.poll() is None
            try:
                result = probe()
                if result or isinstance(result, pyatspi.Accessible):
                    return result
            except GLib.Error:
                pass  # A widget went away while it was being read.
            log = self._log.read_text(errors="replace")
            assert running, f"Goodfit ended before {what}:\n{log}"
            assert time.monotonic() < deadline, f"Waited in vain for {what}\n{log}"
            time.sleep(0.03)

    def peek(self, name: Name = None, role: str | None = None, within: Widget = None) -> Widget:
        """The first widget that matches, or None, without waiting. Dialogs are searched first."""
        tops = [within] if within is not None else reversed(list(self.root))
        found = (w for top in tops if top is not None for w in walk(top))
        return next((w for w in found if matches(w, name, role)), None)

    def find(self, name: Name = None, role: str | None = None, within: Widget = None) -> Widget:
        return self.wait(lambda: self.peek(name, role, within), f"{role or 'widget'} {name!r}")

    def wait_gone(self, name: Name, role: str | None = None, within: Widget = None) -> None:
        self.wait(lambda: self.peek(name, role, within) is None, f"{name!r} to go")

    def labels(self, within: Widget = None) -> list[str]:
        """The text of every label, in reading order."""
        top = self.window if within is None else within
        return [w.name for w in walk(top) if w.getRoleName() == "label"]

    def read(self, *names: Name, within: Widget = None) -> None:
        """Waits until all these labels show at once."""
        def shown() -> bool:
            labels = self.labels(within)
            return all(any(n.search(text) for text in labels) if isinstance(n, re.Pattern)
                       else n in labels for n in names)
        self.wait(shown, f"the labels {names!r}")

    def dump(self, widget: Widget = None, depth: int = 0) -> None:
        """Prints the tree, for whoever is writing a test."""
        widget = self.root if widget is None else widget
        print(f"# {' ' * depth}{widget.getRoleName()}: {widget.name!r}")
        for child in widget:
            self.dump(child, depth + 1)

    def screenshot(self, path: Path | str) -> None:
        """Saves what the screen shows where the window is, menus and dialogs included."""
        shape = dict(line.split("=") for line in
                     xdotool("getwindowgeometry", "--shell", self.window_id).splitlines())
        crop = ["-crop", "{WIDTH}x{HEIGHT}+{X}+{Y}".format(**shape), "+repage"] if shape else []
        subprocess.run(["import", "-silent", "-window", "root", *crop, str(path)], check=True)

    # Acting

    def resize(self, width: int, height: int) -> None:
        xdotool("windowmove", self.window_id, 0, 0,
                "windowsize", self.window_id, width + 2 * BORDER, height + 2 * BORDER)
        self.wait(lambda: self.extents(self.window)[2] >= width, "the new size")

    def extents(self, widget: Widget) -> tuple[int, int, int, int]:
        """x, y, width and height, from the corner of the widget's window."""
        box = widget.queryComponent().getExtents(pyatspi.WINDOW_COORDS)
        return box.x + BORDER, box.y + BORDER, box.width, box.height

    def point_at(self, widget: Widget, across: float = 0.5, down: float = 0.5) -> None:
        """Moves the pointer onto a widget of the active window, once it has come to rest."""
        places: list[tuple[int, int, int, int]] = []

        def at_rest() -> bool:
            places.append(self.extents(widget))
            return places[-1][2] > 0 and places[-2:] == [places[-1]] * 2
        self.wait(at_rest, "the widget to be laid out")
        x, y, width, height = places[-1]
        xdotool("mousemove", "--window", self.wait(self._active_window, "the focus"),
                round(x + across * width), round(y + down * height))

    def _resolve(self, target: Widget, role: str | None, within: Widget) -> Widget:
        named = isinstance(target, (str, re.Pattern))
        return self.find(target, role, within) if named else target

    def click(self, target: Widget, role: str | None = None, within: Widget = None,
              button: int = 1) -> None:
        """Clicks a widget, or the one with this name, with the pointer. It must be in sight."""
        self.point_at(self._resolve(target, role, within))
        xdotool("click", "--delay", 0, button)
        self.actions += 1

    def press(self, target: Widget, role: str | None = "push button",
              within: Widget = None) -> None:
        """Activates a button as a screen reader does, so also in a popover or out of sight."""
        widget = self._resolve(target, role, within)
        self.wait(lambda: has_state(widget, "sensitive"), f"{widget.name!r} to be sensitive")
        widget.queryAction().doAction(0)
        self.actions += 1

    def key(self, *keys: str) -> None:
        xdotool("key", "--delay", 5, *keys)
        self.actions += len(keys)

    def type(self, text: str) -> None:
        for line in text.splitlines(keepends=True):
            xdotool("type", "--delay", 2, "--", line.rstrip("\n"))
            if line.endswith("\n"):
                xdotool("key", "Return")  # xdotool would type a line feed, which is another key.
        self.actions += 1

    def activate(self, action: str, target: str | None = None) -> None:
        """Activates a window action, such as ("win.add-model", "y ~ x"), to set a test up."""
        bus = Gio.bus_get_sync(Gio.BusType.SESSION)

        def ask(method: str, arguments: Any) -> Any:
            return bus.call_sync("org.freedesktop.DBus", "/", "org.freedesktop.DBus", method,
                                 arguments, None, 0, -1)[0]
        mine = (name for name in ask("ListNames", None) if name.startswith(":") and
                ask("GetConnectionUnixProcessID", GLib.Variant("(s)", [name])) == self.process.pid)
        owner, short = self.wait(lambda: next(mine, None)), action.removeprefix("win.")

        def call(method: str, arguments: Any) -> Any:
            return bus.call_sync(owner, "/io/github/goodfit/Goodfit/window/1", "org.gtk.Actions",
                                 method, arguments, None, 0, -1)
        self.wait(lambda: call("Describe", GLib.Variant("(s)", [short]))[0][0], action)
        targets = [] if target is None else [GLib.Variant("s", target)]
        call("Activate", GLib.Variant("(sava{sv})", (short, targets, {})))

    # Goodfit's own controls

    def show_page(self, title: str) -> None:
        tab = self.find(title, "page tab", self.window)
        self.press(tab)
        self.wait(lambda: has_state(tab, "selected"), f"the {title} page")

    def page(self, title: str) -> Widget:
        """The content of the page that is showing: a quicker place to search than the window."""
        return self.find(f"{title} page", within=self.window)

    def set_model(self, text: str) -> None:
        """Replaces the current model with this model text."""
        self.activate("win.set-model", text)

    def pick(self, picker: str, choice: str) -> None:
        """Opens one of the sidebar's drop-downs and takes a choice, searching if it is far down."""
        button = self.find(picker, "push button", self.find("Sidebar"))
        self.press(button)
        self.find(role="scroll pane", within=button.parent)
        if self.peek(re.compile("search to find"), within=button.parent) is not None:
            self.type(choice)
        self.press(choice, within=self.find(role="scroll pane", within=button.parent))
        self.wait(lambda: not has_state(button, "pressed"), "the drop-down to close")

    def unfold(self, title: str) -> None:
        """Opens a folded part of the sidebar."""
        self.press(title, None, self.find("Sidebar"))

    def wait_for_dialog(self, gone: bool = False) -> Widget:
        """Waits until the keyboard is in a dialog, which it returns, or back in the window."""
        self.wait(lambda: (active := self._active_window()) and (active == self.window_id) == gone,
                  "the dialog to close" if gone else "a dialog")
        return self.wait(lambda: self.root[self.root.childCount - 1])

    def choose_file(self, path: Path | str | None) -> None:
        """Answers the file dialog that is about to appear; with None, takes the name it offers."""
        def is_chooser(top: Widget) -> bool:
            # Newer GTKs do not name the widget, but list the home folder near its start.
            return top is not None and any(
                w.name in ("GtkFileChooserWidget", "Home") for w in islice(walk(top), 50))
        chooser = self.wait(lambda: next(filter(is_chooser, self.root), None),
                            "the file dialog")
        dialog = self.wait(lambda: (active := self._active_window()) and
                           xdotool("getwindowname", active) == chooser.name and active, "the focus")

        def find_entry() -> Widget:
            entry = self.peek(re.compile("^_?Name:|FileChooserEntry|^$"), "text", chooser)
            if entry is None:
                xdotool("key", "ctrl+l", "sleep", 0.1)
            return entry

        def accepted() -> bool:
            if xdotool("getactivewindow") != dialog:
                return True
            xdotool("key", "Return", "sleep", 0.3)
            return False

        if path is not None:
            entry = self.wait(find_entry, "the dialog's entry")
            entry.queryEditableText().setTextContents(str(path))
            self.actions += 1
        self.wait(accepted, "the file dialog to close")
        self.actions += 1
