"""The data grid. Expected cells are read off tests/data/cars.csv."""

from harness import DATA, App, Widget, has_state, text_of, xdotool


def open_grid(app: App) -> Widget:
    app.show_page("Data")
    grid = app.find("Data table")
    app.read("Row 1, speed: 4")
    return grid


def click_at(app: App, grid: Widget, x: int, y: int) -> None:
    _, _, width, height = app.wait(lambda: (box := app.extents(grid))[2] > 0 and box)
    app.point_at(grid, x / width, y / height)
    xdotool("click", 1)
    app.wait(lambda: has_state(grid, "focused"), "the grid's focus")


def expect_cell(app: App, grid: Widget, text: str) -> None:
    app.wait(lambda: grid.description == text, f"the current cell {text!r}")


def test_move_sort_and_copy() -> None:
    with App(DATA / "cars.csv") as app:
        grid = open_grid(app)
        click_at(app, grid, 80, 85)
        app.key("ctrl+End")
        expect_cell(app, grid, "Row 50, dist: 85")

        click_at(app, grid, 170, 14)
        app.read("Sorted by “dist”, ascending")
        expect_cell(app, grid, "Row 1, dist: 2")
        click_at(app, grid, 180, 45)
        app.read("Sorted by “dist”, descending")
        expect_cell(app, grid, "Row 49, dist: 120")

        app.key("Home", "shift+Down", "shift+Right", "ctrl+c", "F2")
        editor = app.find("Corrected value")

        def pasted() -> bool:
            app.key("ctrl+a", "ctrl+v")
            return text_of(editor) == "24\t120\n24\t93\n"
        app.wait(pasted, "the copied block")
        app.key("Escape")
        expect_cell(app, grid, "Row 48, dist: 93")


def test_correct_and_exclude() -> None:
    with App(DATA / "cars.csv") as app:
        grid = open_grid(app)
        click_at(app, grid, 80, 85)
        app.key("ctrl+Home", "Right")
        app.type("2.5")
        app.key("Return", "Up")
        expect_cell(app, grid, "Row 1, dist: 2.5")

        app.key("Down", "Menu")
        app.press("Exclude Selected Rows", "menu item")
        expect_cell(app, grid, "Row 2 (excluded), dist: 10")
