"""Pictures travel inside JSON, since an `<img>` with an address could not send the token."""

from base64 import b64encode


def data_url(file: bytes, kind: str = "jpeg") -> str:
    return f"data:image/{kind};base64,{b64encode(file).decode()}"
