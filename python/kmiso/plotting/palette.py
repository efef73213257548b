"""One table of 256 colours. It makes a PNG small, and keeps a GIF's colours from flickering."""

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from PIL import Image

COOL, WARM, DIVERGING = "viridis", "inferno", "RdBu_r"

_LEVELS = {"gray": 16, COOL: 80, WARM: 85, DIVERGING: 75}
_PALETTE = np.concatenate(
    [colormaps[name](np.linspace(0, 1, n), bytes=True)[:, :3] for name, n in _LEVELS.items()]
)


def render(figure: Figure) -> Image.Image:
    """Draws a figure, and gives each pixel the nearest colour of the table."""
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba()).view(np.uint32)[..., 0]
    # Pillow's own look-up is approximate; this one is exact, and done once for each colour.
    colours = np.unique(pixels)
    channels = colours.view(np.uint8).reshape(-1, 1, 4)[..., :3].astype(np.int32)
    nearest = ((channels - _PALETTE) ** 2).sum(axis=-1).argmin(axis=1).astype(np.uint8)
    image = Image.fromarray(nearest[np.searchsorted(colours, pixels)])
    image.putpalette(_PALETTE.tobytes())
    return image
