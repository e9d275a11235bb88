"""What routes are given."""

import hashlib
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from typing import Annotated

from fastapi import Depends, Request

from app.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _client(request: Request) -> str:
    """A digest of the caller's address; for IPv6, of the /64 that one machine may roam in."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = IPv6Address(host)
        host = str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return hashlib.sha256(host.encode()).hexdigest()[:32]


CurrentService = Annotated[Service, Depends(_service)]
Client = Annotated[str, Depends(_client)]
