"""Draws a series as a movie."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from subprocess import CalledProcessError

from matplotlib.animation import FFMpegWriter
from PIL import Image

from ..errors import InputError
from ..layout import PathLike
from ..series import Series
from ..writing import written_aside
from .canvas import check_suffix, house_style
from .palette import render
from .picture import Picture
from .selection import choose_scales


def make_movie(series: Series, path: PathLike, fields: Sequence[str] = (), fps: float = 10) -> None:
    """Saves a GIF, or an MP4 through ffmpeg, with the same scales in every frame."""
    path = Path(path)
    check_suffix(path, (".gif", ".mp4"))
    is_gif = path.suffix.lower() == ".gif"
    if not 0.01 <= fps <= 100:
        raise InputError(f"fps must be between 0.01 and 100, not {fps:g}")
    if not is_gif and not FFMpegWriter.isAvailable():
        raise InputError("an MP4 needs ffmpeg on the PATH; a GIF does not")
    series.require_snapshots()
    scales = choose_scales(series[0], series, fields)
    with house_style(), written_aside(path) as aside:
        picture = Picture(series[0], scales)
        # One layout for all frames, so that the panels do not jitter.
        picture.show(series[0])
        picture.figure.draw_without_rendering()
        picture.figure.set_layout_engine("none")
        (_save_gif if is_gif else _save_mp4)(picture, series, aside, fps)


def _save_gif(picture: Picture, series: Series, path: Path, fps: float) -> None:
    # Matplotlib's own GIF writer would hold every frame in full colour.
    def frames() -> Iterator[Image.Image]:
        for snapshot in series:
            picture.show(snapshot)
            yield render(picture.figure)

    rest = frames()
    next(rest).save(path, save_all=True, append_images=rest, duration=1000 / fps, loop=0)


def _save_mp4(picture: Picture, series: Series, path: Path, fps: float) -> None:
    writer = FFMpegWriter(fps=fps)
    try:
        with writer.saving(picture.figure, path, picture.figure.dpi):
            for snapshot in series:
                picture.show(snapshot)
                writer.grab_frame()
    except CalledProcessError as error:
        raise InputError(f"ffmpeg failed: {error.stderr}") from error
