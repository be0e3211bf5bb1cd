"""The webhook channel: POST each bubble to the owner's own program, and GET it to reconcile."""

from base64 import b64encode
from http import HTTPStatus

import httpx

from config import channels
from kind import http
from kind.channels.bot import ChannelError, json_body, request
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.outbox import Bubble
from kind.work_files import File

_UNSUPPORTED = (HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)


class Webhook:
    def __init__(self, webhook: channels.Webhook) -> None:
        self._url = httpx.URL(webhook.url)
        self._timeout_s = webhook.deadline_seconds

    def send(self, bubble: Bubble, file: File | None = None) -> Receipt:
        body: dict[str, object] = {"id": bubble.id, "text": bubble.text}
        if file:
            metadata = {"name": file.name, "size": len(file.data), "sha256": file.sha256}
            body["file"] = metadata | {"base64": b64encode(file.data).decode()}
        response = self._request("POST", self._url, bubble, body)
        if isinstance(response, Receipt):
            return response
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            return _receipt(SendOutcome.ABSENT, response)
        if response.is_client_error:
            return _receipt(SendOutcome.REJECTED, response)
        return _accepted(response)

    def reconcile(self, bubble: Bubble) -> Receipt:
        path = self._url.raw_path.decode().partition("?")[0]  # escapes stay as they were written
        url = self._url.copy_with(path=f"{path.rstrip('/')}/{bubble.id}")
        response = self._request("GET", url, bubble)
        if isinstance(response, Receipt):
            return response
        if response.status_code == HTTPStatus.NOT_FOUND:
            return _receipt(SendOutcome.ABSENT, response)
        if response.status_code in _UNSUPPORTED:
            return _receipt(SendOutcome.UNKNOWABLE, response)
        return _accepted(response)

    def _request(
        self, method: str, url: httpx.URL, bubble: Bubble, body: object = None
    ) -> httpx.Response | Receipt:
        headers = {"Idempotency-Key": bubble.id}
        try:
            return request(method, str(url), json=body, headers=headers, deadline_s=self._timeout_s)
        except ChannelError as fault:
            return Receipt(outcome=fault.outcome, note=f"webhook: {fault}")


def _accepted(response: httpx.Response) -> Receipt:
    """Returns an accepted receipt only for a success that has the platform's message id."""
    platform_id = json_body(response).get("message_id")
    if response.is_success and type(platform_id) in (int, str) and platform_id != "":
        return Receipt(outcome=SendOutcome.ACCEPTED, platform_id=str(platform_id))
    return _receipt(SendOutcome.UNCERTAIN, response)


def _receipt(outcome: SendOutcome, response: httpx.Response) -> Receipt:
    detail = " with no message_id" if response.is_success else ""
    note = f"webhook: HTTP {response.status_code}{detail}"
    return Receipt(outcome=outcome, note=note, retry_after_s=http.retry_after_s(response))
