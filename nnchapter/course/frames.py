"""An explorable as HTML over precomputed frames, for pages that have no kernel.

book/_static/explorable.js swaps the frames as the sliders move.
"""

import hashlib
import itertools
import json
import math
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from PIL import Image

from .controls import Slider
from .explorable import Explorable

FOLDER_VARIABLE = "NNCHAPTER_FRAMES"
SITE_FOLDER = "_frames"
MOST_FRAMES = 200


def needs_python(explorable: Explorable) -> bool:
    counts = [c.count for c in explorable.controls.values() if isinstance(c, Slider)]
    return len(counts) < len(explorable.controls) or math.prod(counts) > MOST_FRAMES


def as_html(explorable: Explorable, folder: Path) -> str:
    """Draw every combination of slider positions into `folder`, and return the markup."""

    def draw(positions: Iterable[Any]) -> tuple[str, str]:
        png, reading = explorable.picture(positions)
        name = f"{hashlib.sha256(png).hexdigest()[:16]}.png"
        (folder / name).write_bytes(png)
        return f"../{SITE_FOLDER}/{name}", reading

    sliders = [c for c in explorable.controls.values() if isinstance(c, Slider)]
    start = [(slider.label, slider.texts[slider.start]) for slider in sliders]
    data = f' data-start="{escape(json.dumps(start))}"'  # for the printed book
    if needs_python(explorable):
        controls = (
            '<p class="needs-python">This one is computed as you play, so it needs Python.</p>'
        )
    else:
        settings = itertools.product(*(range(slider.count) for slider in sliders))
        frames = {",".join(map(str, positions)): draw(positions) for positions in settings}
        data += f' data-frames="{escape(json.dumps(frames))}"'
        controls = f'<div class="controls">{"".join(map(_control, sliders))}</div>'

    source, reading = draw(explorable.start)
    with Image.open(folder / Path(source).name) as picture:
        width, height = picture.size
    return (
        f'<div class="explorable tex2jax_ignore"{data}>'
        f'<p class="goal"><b>Try it.</b> {escape(explorable.goal)}</p>{controls}'
        f'<img class="plot" src="{source}" alt="{escape(reading)}" loading="lazy" '
        f'width="{width}" height="{height}">'
        f'<p class="reading" aria-live="polite">{escape(reading)}</p></div>'
    )


def _control(slider: Slider) -> str:
    text = escape(slider.texts[slider.start])
    return (
        f"<label><span>{escape(slider.label)}</span>"
        f'<input type="range" min="0" max="{len(slider.values) - 1}" value="{slider.start}" '
        f'autocomplete="off" aria-valuetext="{text}" '
        f'data-texts="{escape(json.dumps(slider.texts))}">'
        f'<span class="value" aria-hidden="true">{text}</span></label>'
    )
