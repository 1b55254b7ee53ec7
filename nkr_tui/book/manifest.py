"""The list that an export keeps of its own files and pages.

It holds what Markdown cannot: the order of files, titles that no file can have as its name, and
what each page was when it was written, so that a later import knows which side has changed.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

import orjson

from nkr_tui.book.pages import BookPage
from nkr_tui.common.model import Line, Model, Name
from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.common.user_files import EXPORT_LIST, validated


class ListedPage(Model):
    id: Line
    parent: Line = ""
    title: Name
    former_titles: tuple[Name, ...] = ()
    # The file or folder that it was written in.
    path: Line
    # Whether it is that file's own page, and whether the file opens with its heading.
    whole_file: bool = False
    headed: bool = False
    file: Line = ""
    # Its digest in the book, and as it was written, with the threads that were ticked in play.
    digest: Line = ""
    written: Line = ""


class Manifest(Model):
    campaign: Line = ""
    # The digest of each file, by its path.
    files: dict[str, str] = {}
    pages: tuple[ListedPage, ...] = ()

    def as_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True, indent=1)


def read_manifest(text: str) -> Manifest:
    with placed(EXPORT_LIST):
        try:
            return validated(Manifest, orjson.loads(text))
        except orjson.JSONDecodeError:
            raise Refusal("it is damaged, or is not from nkr export.") from None


def as_listed(
    pages: Sequence[BookPage], paths: Mapping[str, str], manifest: Manifest
) -> list[BookPage]:
    """The pages with the ids and places that they had. `paths` has the file of each, by its id."""
    listed = _listed_as(pages, paths, manifest)
    ids = {page.id: listed[page.id].id if page.id in listed else page.id for page in pages}
    present = set(ids.values())
    places = {it.id: number for number, it in enumerate(manifest.pages)}
    restored, order = [], 0.0
    for page in pages:
        page = page.but(parent=ids.get(page.parent, ""))
        if entry := listed.get(page.id):
            page = page.but(
                id=entry.id,
                former_titles=entry.former_titles,
                exported=(entry.digest, entry.written),
            )
        if entry and entry.whole_file:
            stays = not entry.parent or entry.parent in present
            page = page.but(file=entry.file, parent=entry.parent if stays else page.parent)
            order = places[entry.id]
        elif page.file:  # a new file goes last
            order = len(places) + page.order
        else:  # a heading stays after the one before it
            order = max(order + 1 / len(pages), places[entry.id] if entry else 0)
        restored.append(page.but(order=order))
    return restored


def _listed_as(
    pages: Sequence[BookPage], paths: Mapping[str, str], manifest: Manifest
) -> dict[str, ListedPage]:
    """By its text as it was written, or else by its title, always within its file."""
    found: dict[str, ListedPage] = {}
    taken = set()
    for by_text in (True, False):
        waiting: dict[tuple[str, str], deque[ListedPage]] = defaultdict(deque)
        for entry in {it.id: it for it in manifest.pages if it.id not in taken}.values():
            sign = "" if entry.whole_file else entry.written if by_text else entry.title
            waiting[entry.path, sign].append(entry)
        for page in pages:
            sign = "" if page.file else page.digest if by_text else page.title
            if page.id not in found and (entries := waiting.get((paths[page.id], sign))):
                found[page.id] = entries.popleft()
                taken.add(found[page.id].id)
    return found
