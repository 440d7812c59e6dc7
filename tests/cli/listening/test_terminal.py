import re
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from earmark.cli import console
from earmark.cli.listening.terminal import Terminal


class Screen:
    """As much of a terminal as is used. A cell is its text and whether it is dim."""

    def __init__(self, columns, lines):
        self.columns, self.lines = columns, lines
        self.rows, self.y, self.x, self.top, self.is_dim = [[]], 0, 0, 0, False

    def write(self, text):
        for count, command, character in re.findall(r"\x1b\[(\d*)(\w)|(.)", text, re.DOTALL):
            if command == "m":
                self.is_dim = count == "2"
            elif command == "A":
                self.y = max(self.y - int(count), self.top)
            elif command == "C":
                self.x += int(count)
            elif command == "J":
                self.rows[self.y :] = [self.rows[self.y][: self.x]]
            elif character == "\r":
                self.x = 0
            elif character == "\n" or self.x + cell_len(character) > self.columns:
                self.y, self.x = self.y + 1, 0
                self.rows += [[]] * (self.y == len(self.rows))
                self.top = max(self.top, self.y - self.lines + 1)
                self.write(character.strip("\n"))
            else:
                cells = [(character, self.is_dim), ("", self.is_dim)][: cell_len(character)]
                row = self.rows[self.y]
                self.rows[self.y] = row[: self.x] + cells + row[self.x + len(cells) :]
                self.x += len(cells)

    def text(self, is_dim):
        return "\n".join("".join(text for text, dim in row if dim == is_dim) for row in self.rows)

    def attached(self):
        size = mock.patch("os.get_terminal_size", return_value=(self.columns, self.lines))
        return size, mock.patch.object(console, "draw", self.write)


WORDS = st.lists(
    st.sampled_from(["a", "Kessaryn", "東京都", "Ольга", "語" * 14, "x" * 31]), max_size=7
)


def letters(text):
    return "".join(text.split())


@settings(max_examples=60)
@given(
    st.lists(st.tuples(WORDS, st.booleans(), WORDS), max_size=6),
    st.integers(8, 40),
    st.integers(2, 9),
)
def test_final_words_stay_and_only_the_newest_pending_ones_show(updates, columns, lines):
    screen, terminal, final = Screen(columns, lines), Terminal(), ""
    size, output = screen.attached()
    with size, output:
        for words, ends_line, pending in updates:
            added = "".join(f" {word}" for word in words) + "\n" * ends_line
            final += added
            terminal.show(added, " ".join(pending))
            assert letters(screen.text(is_dim=False)) == letters(final)
            shown = letters(screen.text(is_dim=True))
            assert shown == "".join(pending) or "".join(pending).endswith(shown.split("…")[1])
        screen.write("^C")
        terminal.show(" end\n", "")
    assert letters(screen.text(is_dim=False)) == letters(final) + "end"
    assert not screen.text(is_dim=True).strip()


def test_rows_break_between_words_and_a_note_goes_above_the_live_text():
    screen, terminal = Screen(16, 24), Terminal()
    size, output = screen.attached()
    with size, output:
        terminal.show("Good morning and", "welcome to the \x1b[31m")
        with terminal.erased():
            screen.write("warning\n")
    assert screen.text(is_dim=False).split("\n") == ["Good morning", "warning", "and", ""]
    assert screen.text(is_dim=True).split("\n") == ["", "", " welcome to", "the \\x1b[31m"]
