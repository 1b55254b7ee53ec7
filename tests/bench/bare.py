"""The baseline: a Textual app with one Input."""

from textual.app import App
from textual.widgets import Input


class Bare(App):
    def compose(self):
        field = Input(placeholder="Ready")
        field.cursor_blink = False  # or it would never fall quiet between keys
        yield field


if __name__ == "__main__":
    Bare().run()
