"""The address that an image is really loaded from."""

from tureen._core import Rows


def image_address(rows: Rows, row: int) -> str | None:
    """The address of the <img> at a row, as it is written."""
    source = rows.attribute(row, "src")
    if not source or source.startswith("data:"):  # A stand-in, until a script loads the image.
        return rows.attribute(row, "data-src") or source
    return source
