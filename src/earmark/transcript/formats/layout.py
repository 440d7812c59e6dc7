"""The choices about how a transcript's files look."""

from dataclasses import dataclass

from earmark.errors import UsageError
from earmark.transcript.formats.subtitles import LINE_WIDTH

FORMATS_CHANGED = {
    "line_width": ("srt", "vtt"),
    "timestamps": ("txt", "docx"),
    "title": ("docx",),
    "date": ("docx",),
}
"""The formats that each choice has an effect on."""
_LONGEST_PROPERTY = 255  # Word's limit.


@dataclass(frozen=True)
class Layout:
    line_width: int = LINE_WIDTH
    timestamps: bool = False
    """Whether each paragraph opens with its time."""
    title: str | None = None
    date: str | None = None
    """When the recording was made, in the user's own words."""

    def __post_init__(self) -> None:
        if not isinstance(self.line_width, int) or self.line_width < 1:
            raise UsageError(
                f"the line width is a number of characters, 1 or more, not {self.line_width!r}"
            )
        for name, text in (("title", self.title), ("date", self.date)):
            if not (text is None or (isinstance(text, str) and len(text) <= _LONGEST_PROPERTY)):
                raise UsageError(
                    f"the {name} is text of up to {_LONGEST_PROPERTY} characters, not {text!r:.60}"
                )

    def choices_for(self, format: str) -> dict[str, object]:
        """Those that make this format's file differ from the default one."""
        return {
            name: getattr(self, name)
            for name, formats in FORMATS_CHANGED.items()
            if format in formats and getattr(self, name) != getattr(Layout, name)
        }
