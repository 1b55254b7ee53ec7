"""Giving each of several tables a name of its own."""

from collections import Counter

from nkr_tui.common.text import fold_text
from nkr_tui.rules.table_reading.drafts import TableDraft
from nkr_tui.rules.table_titles import name_from
from nkr_tui.rules.tables import UniqueNames, with_note


def name_drafts(drafts: list[TableDraft], fallback: str) -> list[str]:
    titles = [
        (draft.title if draft.named else name_from(draft.title))
        or name_from(draft.subtitle)
        or draft.block_id
        or fallback
        for draft in drafts
    ]
    uses, names = Counter(map(fold_text, titles)), UniqueNames()
    return [
        names.free(
            with_note(title, _note_for(draft, title)) if uses[fold_text(title)] > 1 else title
        )
        for title, draft in zip(titles, drafts, strict=True)
    ]


def _note_for(draft: TableDraft, title: str) -> str:
    notes = (name_from(draft.subtitle), draft.subtitle, draft.block_id)
    return next((note for note in notes if note and fold_text(note) != fold_text(title)), "")
