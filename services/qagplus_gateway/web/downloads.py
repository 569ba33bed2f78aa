"""Makes the one file that a browser downloads for an export."""

import base64
import io
import zipfile
from typing import Any

from qagplus import formats


def download(saved_quiz: bytes, format: str, versions: int, paper: str) -> dict[str, Any]:
    """The file travels in JSON, since what was skipped can be too long for a header."""
    export = formats.export(formats.load_quiz(saved_quiz), format, versions=versions, paper=paper)
    kind = formats.FORMATS[format]
    files = {f"quiz{file.tag}{kind.suffix}": file.data for file in export.files}
    if len(files) == 1:
        (name, data), media_type = files.popitem(), kind.media_type
    else:
        name, data, media_type = f"quiz-{format}.zip", _zipped(files), "application/zip"
    return {"name": name, "media_type": media_type, "data": base64.b64encode(data).decode(), "skipped": export.skipped}


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()
