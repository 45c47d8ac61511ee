"""Turns each explorable into a numbered still, with its goal and the settings that it shows."""

import json
from html import escape

from .markup import parse
from .site import Chapter


def freeze(chapter: Chapter) -> None:
    for count, explorable in enumerate(chapter.body.select(".explorable"), start=1):
        label = f"Try it {chapter.mark}.{count}"
        start = json.loads(explorable["data-start"])
        pairs = (f"<span>{escape(name)} = {escape(at)}</span>" for name, at in start)
        shown = ", ".join(pairs) or "the starting data"
        explorable.img.insert_after(parse(f'<p class="settings">Shown with {shown}.</p>'))
        explorable.select_one(".goal b").string = f"{label}."
        del explorable["data-frames"], explorable["data-about"]
        explorable["id"], explorable["data-label"] = f"{chapter.name}--still-{count}", label
