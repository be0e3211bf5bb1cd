"""/v1/models and /v1/chat/completions."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from actors.runtime.world import World
from actors.server.http.body import json_body
from actors.server.openai_api.completion import answer
from actors.server.openai_api.schemas import MIND, PLAIN, ChatRequest, Done, Failure
from config.language import Phrase
from kind.errors import Interrupted, Invalid, KinError
from kind.mind.sources import STORY
from kind.records import describe

log = logging.getLogger(__name__)

_STOPPING = Phrase("Kin 正在停止", "Kin is stopping")
_FAILED = Phrase("Kin 内部出了错，原因记在日志里", "Kin failed; the daemon's log has the cause")

_MODELS = {
    name: {"id": name, "object": "model", "created": 0, "owned_by": "kin"}
    for name in (MIND, PLAIN, STORY)
}

Event = str | Done | Failure


def of(world: World) -> list[Route]:
    return [
        Route("/v1/models", _models),
        Route("/v1/models/{name:path}", _model),
        Route("/v1/chat/completions", partial(_complete, world), methods=["POST"], name="chat"),
    ]


async def refused(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return Failure(error.status_code, "invalid_request", error.detail).response()


async def _models(_: Request) -> Response:
    return JSONResponse({"object": "list", "data": list(_MODELS.values())})


async def _model(request: Request) -> Response:
    name = request.path_params["name"]
    if not name:
        return await _models(request)
    if name in _MODELS:
        return JSONResponse(_MODELS[name])
    message = f"there is no such model; Kin has {', '.join(_MODELS)}"
    return Failure(404, "model_not_found", message).response()


async def _complete(world: World, request: Request) -> Response:
    chat = await _read(request)
    events = _start(chat, request, world)
    head: dict[str, object] = {
        "id": world.store.db.new_id("chatcmpl"),
        "created": int(world.now().timestamp()),
        "model": chat.model,
    }
    # Wait for the first text before sending a status, so most failures are plain HTTP errors.
    event, text = await events.get(), ""
    if chat.stream and not isinstance(event, Failure):
        include_usage = bool(chat.stream_options and chat.stream_options.include_usage)
        chunks = _chunks(event, events, head | {"object": "chat.completion.chunk"}, include_usage)
        return StreamingResponse(chunks, 200, {"Cache-Control": "no-cache"}, "text/event-stream")
    while isinstance(event, str):
        text, event = text + event, await events.get()
    if isinstance(event, Failure):
        return event.response()
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": event.finish_reason}
    whole = {"object": "chat.completion", "choices": [choice], "usage": event.usage}
    return JSONResponse(head | whole)


async def _read(request: Request) -> ChatRequest:
    try:
        return ChatRequest.model_validate_json(await json_body(request))
    except ValidationError as error:
        raise HTTPException(400, describe(error)) from None


def _start(chat: ChatRequest, request: Request, world: World) -> asyncio.Queue[Event]:
    """Starts the reply in a thread that stops on disconnect. Returns the queue of its events."""
    loop, events = asyncio.get_running_loop(), asyncio.Queue[Event]()
    disconnected = threading.Event()

    def emit(event: Event) -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(events.put_nowait, event)

    def work() -> None:
        language = world.settings.language
        try:
            emit(answer(chat, emit, disconnected.is_set, world))
        except Interrupted:
            emit(Failure(503, "interrupted", _STOPPING.say(language), retry=True))
        except Invalid as error:
            emit(Failure(400, "invalid_request", error.say(language)))
        except KinError as error:
            emit(Failure(503, "unavailable", error.say(language), retry=True))
        except Exception:
            log.exception("a chat completion failed")
            emit(Failure(500, "internal_error", _FAILED.say(language)))
        finally:
            world.store.db.disconnect()

    # Once the body is read, `receive` returns only when the client disconnects.
    request.state.leaving = asyncio.ensure_future(request.receive())
    request.state.leaving.add_done_callback(lambda _: disconnected.set())
    loop.run_in_executor(None, work)
    return events


async def _chunks(
    event: Event, events: asyncio.Queue[Event], head: dict[str, object], include_usage: bool
) -> AsyncIterator[str]:
    def chunk(delta: dict[str, str], finish_reason: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return _data(head | {"choices": [choice]})

    yield chunk({"role": "assistant", "content": ""})
    while isinstance(event, str):
        yield chunk({"content": event})
        event = await events.get()
    if isinstance(event, Failure):
        yield _data(event.body)
        return
    yield chunk({}, event.finish_reason)
    if include_usage:
        yield _data(head | {"choices": [], "usage": event.usage})
    yield "data: [DONE]\n\n"


def _data(payload: object) -> str:
    return f"data: {json.dumps(payload)}\n\n"
