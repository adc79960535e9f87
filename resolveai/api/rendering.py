from typing import Any

from rest_framework.renderers import BaseRenderer

from resolveai.kernel.documents import dumps


class DocumentRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: object, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else dumps(data).encode()
