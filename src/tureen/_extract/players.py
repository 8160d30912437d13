"""What to link to in place of a player or a frame, which Markdown cannot show."""

import re
from typing import Final

from tureen._core import Rows
from tureen._extract.images import LAZY_ATTRIBUTES

# Most frames are advertisements, counters and buttons. Those with these addresses are content.
_EMBEDDED: Final = {
    "Video": r"""youtube(-nocookie)?\.com/(embed|v)/ | dailymotion\.com/(embed|player)
        | //player\.(vimeo|twitch|bilibili|youku)\. | (loom|wistia)\.(com|net)/embed | embed\.ted\.
        | players\.brightcove\.net | /(player|videos)/embed/ | facebook\.com/plugins/video""",
    "Audio": r"w\.soundcloud\.com | spotify\.com/embed | embed\.\w+\.apple\.com | /EmbeddedPlayer",
    "Map": r"google\.[a-z.]+/maps | openstreetmap\.org/export",
    "Chart": r"datawrapper\.dwcdn\.net | flo\.uri\.sh | public\.tableau\.com | ourworldindata\.org",
    "Code": r"//(codepen\.io | jsfiddle\.net | codesandbox\.io | stackblitz\.com)/",
    "Document": r"docs\.google\.com | (slideshare\.net|scribd\.com)/ | medium\.com/media | \.pdf\b",
}
_PATTERNS: Final = {kind: re.compile(source, re.VERBOSE) for kind, source in _EMBEDDED.items()}


def player_link(rows: Rows, row: int) -> tuple[str, str]:
    """The label and the address of a <video>, <audio> or <iframe>, or two empty strings."""
    name = rows.name(row)
    label = rows.attribute(row, "title") or rows.attribute(row, "aria-label")
    for source in [row, *rows.named({"source"}, row, min(rows.end(row), row + 16))]:
        for key in ("src", *LAZY_ATTRIBUTES[:2]):
            address = (rows.attribute(source, key) or "").strip()
            if name == "iframe":
                for kind, pattern in _PATTERNS.items():
                    if address and pattern.search(address.partition("?")[0]):
                        return label or kind, address
            elif address and not address.startswith("blob:"):
                return label or name.title(), address
    return "", ""
