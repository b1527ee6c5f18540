"""Names beside the points of a scatter plot, which keep out of each other's way."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

_ANGLES = np.radians([0, 180, 35, -35, 145, -145, 65, -65, 115, -115])
_SPOTS = [(r * np.cos(angle), r * np.sin(angle)) for r in range(7, 120, 8) for angle in _ANGLES]
OVER_LINES: dict[str, Any] = {"zorder": 5, "bbox": {"color": "white", "pad": 0}}  # a name's look
_LEADER = {"arrowstyle": "-", "color": "#aaaaaa", "linewidth": 0.6, "shrinkA": 0}


def name_points(axes: Axes, points: pd.DataFrame, point_size: int = 8, **look: Any) -> None:
    """Each name goes to the nearest spot that is free of earlier names, and of the points.

    `point_size` is the width, in pixels, that is kept clear for each point. `look` has
    properties of the text.
    """
    pixels = axes.transData.transform(points.to_numpy(float))
    taken = [Bbox([pixel, pixel]).padded(point_size / 2) for pixel in pixels]
    for name, point in zip(points.index, points.to_numpy(float), strict=True):
        text = axes.annotate(str(name), point, (0, 0), textcoords="offset points", size=8)
        text.set(in_layout=False, verticalalignment="center", **look)
        for spot in _SPOTS:
            text.set(position=spot, horizontalalignment="left" if spot[0] > 0 else "right")
            box = text.get_window_extent()
            fits = axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
            if fits and not box.count_overlaps(taken):
                break
        taken.append(box)
        if np.hypot(*spot) > 10:
            axes.annotate("", point, spot, textcoords="offset points", arrowprops=_LEADER)
