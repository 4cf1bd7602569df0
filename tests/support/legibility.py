"""Measure a figure as a journal's production editor would."""

from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D


def drawn_texts(figure):
    """Return each text that is really drawn, with its size and its outline in pixels."""
    texts = {}

    class Recorder(RendererAgg):
        def draw_text(self, gc, x, y, s, prop, angle, ismath=False, mtext=None):
            width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
            corners = np.array([(0, 0), (width, 0), (width, height), (0, height), (0, 0)])
            placed = Affine2D().translate(0, -descent).rotate_deg(angle)
            outline = Path(placed.translate(x, self.height - y).transform(corners))
            texts[len(texts)] = s, prop.get_size_in_points(), outline

    figure.set_dpi(200)
    FigureCanvasAgg(figure)
    figure.draw(Recorder(*figure.bbox.size.astype(int), figure.dpi))
    return [text for text in texts.values() if text[0].strip()]


def faults_of(figure):
    texts, faults = drawn_texts(figure), []
    assert texts
    if (width := round(25.4 * figure.get_figwidth(), 6)) not in (85, 180):
        faults.append(f"{width} mm wide")
    for text, size, outline in texts:
        if size < 7:
            faults.append(f"{text!r} has {size} pt")
        if (outline.vertices < 0).any() or (outline.vertices > figure.bbox.size).any():
            faults.append(f"{text!r} is clipped")
    boxes = [
        (text, outline, outline.vertices.min(0), outline.vertices.max(0))
        for text, _, outline in texts
    ]
    for (text, outline, low, high), (other, its_outline, its_low, its_high) in combinations(
        boxes, 2
    ):
        is_near = (
            low[0] < its_high[0]
            and its_low[0] < high[0]
            and low[1] < its_high[1]
            and its_low[1] < high[1]
        )
        if is_near and outline.intersects_path(its_outline):
            faults.append(f"{text!r} overlaps {other!r}")
    return faults
