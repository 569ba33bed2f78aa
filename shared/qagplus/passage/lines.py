"""What the shape of one line says about it."""

import re

HEADER_FIELD = re.compile(r"(To|From|Cc|Bcc|Date|Sent|Subject|Re|Fwd?|Reply-To|Attachments?|Importance) ?:", re.I)
BULLETS = "•◦▪▫‣●○■□➢►✓·"
LIST_MARKER = re.compile(rf"[{BULLETS}] ?|(?:[-*+–]|\d{{1,2}}[.)]|[a-z][.)]|\((?:\d{{1,2}}|[a-z])\)) +")
PAGE_NUMBER = re.compile(r"[-–—\[( ]*(?:(?i:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*")

_STOP = re.compile(r"""[.!?…]["'”’)\]]*(?:\[\d+\])*$""")


def ends_sentence(line: str) -> bool:
    return bool(_STOP.search(line[-24:]))
