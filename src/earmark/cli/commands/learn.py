"""`earmark learn`: turn the fixes in an edited transcript into list entries."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli import console
from earmark.errors import UsageError


def learn(
    draft: Annotated[
        Path,
        typer.Argument(metavar="DRAFT", help="The transcript: txt, srt, vtt, tsv, JSON or Word."),
    ],
    edited: Annotated[
        Path,
        typer.Argument(metavar="EDITED", help="Your corrected copy, in any of those formats."),
    ],
    add_to: Annotated[
        Path | None,
        typer.Option(metavar="LIST", help="Add the entries to this list instead of printing them."),
    ] = None,
) -> None:
    """Print the list entries that would have prevented the mistakes that you fixed."""
    from earmark.correcting.copies import TranscriptCopy
    from earmark.correcting.learning import learn_from
    from earmark.vocabulary.adding import ListFile
    from earmark.vocabulary.aliases import confirmed

    copies = TranscriptCopy.read(draft), TranscriptCopy.read(edited)
    if add_to and add_to.exists() and (add_to.samefile(draft) or add_to.samefile(edited)):
        raise UsageError(f"{add_to}: is one of the transcripts; --add-to takes a list of terms")
    target = ListFile(add_to) if add_to else None
    learnt = learn_from(*copies, target.vocabulary if target else ())
    if not learnt:
        is_same = copies[0].versions == copies[1].versions
        cause = "has the same words as the draft" if is_same else "fixes no name or term"
        console.note(f"{edited}: {cause}, so there is nothing to learn")
    elif target is None:
        console.output("\n".join(str(confirmed(term)) for term in learnt))
    elif added := target.add(learnt):
        console.note(f"{add_to}: added {'; '.join(map(str, added))}")
    else:
        console.note(f"{add_to}: already has all that was learnt")
