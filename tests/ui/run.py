#!/usr/bin/python3
"""Runs window tests on a display of their own, and reports in TAP.

    run.py build/goodfit                       every test_* function of every test_*.py here
    run.py build/goodfit FILE.py[::TEST]...    only these; any script that imports harness will do
    run.py --program PROGRAM [ARGUMENT...]     a program that needs a display
"""

import contextlib
import os
import runpy
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
INSIDE = "GOODFIT_TEST_DISPLAY"


@contextlib.contextmanager
def started(*command: str, env: dict[str, str] | None = None) -> Iterator[str]:
    """Keeps a server running, and gives the line that it prints once it is ready."""
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as process:
        assert process.stdout is not None
        try:
            line = process.stdout.readline().strip()
            assert line, f"{command[0]} did not start"
            yield line
        finally:
            process.terminate()


def run_on_new_display(command: list[str]) -> int:
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        number = stack.enter_context(started(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1940x1100x24", "-nolisten", "tcp",
            "-noreset", "-dpi", "96"))
        settings = Path(home, "gtk-4.0", "settings.ini")
        settings.parent.mkdir()
        settings.write_text("[Settings]\ngtk-enable-animations=false\ngtk-cursor-blink=false\n"
                            "gtk-font-name=Cantarell 11\n")
        env = {key: value for key, value in os.environ.items()
               if not key.startswith(("XDG_", "GTK_", "WAYLAND_", "DBUS_", "AT_SPI", "LANG"))}
        env.update({INSIDE: "1", "DISPLAY": ":" + number, "HOME": home, "XDG_RUNTIME_DIR": home,
                    "XDG_CONFIG_DIRS": home, "GDK_BACKEND": "x11", "GSK_RENDERER": "cairo",
                    "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local", "LC_ALL": "C.UTF-8",
                    "ADW_DISABLE_PORTAL": "1", "GDK_DEBUG": "gl-disable", "GDK_DISABLE": "gl",
                    "PYTHONDONTWRITEBYTECODE": "1"})
        env["DBUS_SESSION_BUS_ADDRESS"] = stack.enter_context(
            started("dbus-daemon", "--session", "--print-address", env=env))
        stack.enter_context(started("openbox", "--sm-disable", "--startup", "echo ready", env=env))
        status = subprocess.run(command, env=env).returncode
    return status


def run_tests(wanted: list[str]) -> int:
    count = failures = 0
    for entry in wanted or sorted(str(path) for path in HERE.glob("test_*.py")):
        path, _, only = entry.partition("::")
        for name, test in runpy.run_path(path).items():
            if not name.startswith("test_") or only not in ("", name):
                continue
            count += 1
            try:
                test()
                print(f"ok {count} {Path(path).stem}/{name}", flush=True)
            except Exception:
                failures += 1
                print(f"not ok {count} {Path(path).stem}/{name}")
                print("# " + traceback.format_exc().replace("\n", "\n# "), flush=True)
    print(f"1..{count}")
    return 1 if failures else 0


def main(arguments: list[str]) -> int:
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    if arguments[0] == "--program":
        return run_on_new_display(arguments[1:])
    if INSIDE not in os.environ:
        return run_on_new_display([sys.executable, __file__, *arguments])
    os.environ["GOODFIT"] = str(Path(arguments[0]).resolve())
    return run_tests(arguments[1:])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
