"""The checks that a request passes before any work is done for it."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from ipaddress import ip_address

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

_MAX_ACTIVE_REQUESTS = 64
_BODY_TIMEOUT = 30


def is_loopback(host: str) -> bool:
    """Return whether `host` is localhost or a loopback address."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class RequestGuard:
    """Authorizes requests, and bounds how many are in progress.

    Args:
        api_key: The bearer token. Without one, only requests for a loopback name that no
            web page sent are accepted, since any page can reach a local port.
    """

    def __init__(self, api_key: str | None) -> None:
        self._api_key, self._active_count = api_key, 0

    async def admit_request(self, request: Request) -> AsyncIterator[None]:
        """Hold one of the slots for the duration of an authorized request."""
        if self._api_key:
            given = request.headers.get("authorization", "").encode()
            if not secrets.compare_digest(given, f"Bearer {self._api_key}".encode()):
                raise HTTPException(401, "the API key is missing or wrong")
        elif "origin" in request.headers or not is_loopback(request.url.hostname or ""):
            raise HTTPException(403, "without an API key, only local programs are served")
        if self._active_count >= _MAX_ACTIVE_REQUESTS:
            raise HTTPException(429, "too many requests are waiting", {"Retry-After": "1"})
        self._active_count += 1
        try:
            yield
        finally:
            self._active_count -= 1


async def read_body(request: Request, max_bytes: int) -> bytes:
    """Return the body, or refuse it as soon as it is known to exceed `max_bytes`."""
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        async with asyncio.timeout(_BODY_TIMEOUT):
            chunks = request.stream()
            while max(declared, len(body)) <= max_bytes:
                if (chunk := await anext(chunks, None)) is None:
                    return bytes(body)
                body += chunk
    except TimeoutError as error:
        raise HTTPException(
            408, f"the body must arrive within {_BODY_TIMEOUT} s"
        ) from error
    except ClientDisconnect as error:
        raise HTTPException(400, "the body is incomplete") from error
    raise HTTPException(413, f"the body may have {max_bytes} bytes at most")
