"""Receives a file from the owner's browser, and holds it for the method that follows.

The file is on the home's disk but has no name there, so nothing is left of it after a crash.
"""

import secrets
import shutil
import tempfile
from typing import IO

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from kind.errors import Invalid, KinError, NoRoom, NotFound
from kind.home import Home
from kind.importers import cards

_MIB = 1024**2
LIMITS = {"card": cards.MAX_BYTES, "portrait": 32 * _MIB, "history": 2048 * _MIB}
_KEPT_FREE = 64 * _MIB  # or the upload would stop Kin from saving messages
_NO_ROOM = ("Kin's disk has no room for the file", "Kin 所在的磁盘放不下这个文件")


class Uploads:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._latest: dict[str, tuple[str, IO[bytes]]] = {}  # one for each purpose

    async def receive(self, request: Request) -> Response:
        purpose = request.path_params["purpose"]
        try:
            file = await self._save(request, self._checked_size(request, purpose))
        except KinError as error:
            refusal = {"message": str(error), "data": {"zh": error.zh}}
            return JSONResponse({"error": refusal}, 507 if isinstance(error, NoRoom) else 400)
        if unclaimed := self._latest.pop(purpose, None):
            unclaimed[1].close()
        self._latest[purpose] = (upload_id := secrets.token_hex(8)), file
        return JSONResponse({"result": {"upload": upload_id}})

    def take(self, upload_id: str, purpose: str) -> IO[bytes]:
        """Hands the file over. Closing it deletes it."""
        if self._latest.get(purpose, ("",))[0] != upload_id or not upload_id:
            raise NotFound("the upload is gone; choose the file again", zh="请重新选择文件")
        return self._latest.pop(purpose)[1]

    def _checked_size(self, request: Request, purpose: str) -> int:
        if purpose not in LIMITS or "Content-Length" not in request.headers:
            raise Invalid(
                f"an upload needs a Content-Length, and one of {', '.join(LIMITS)}",
                zh="这次上传没有说明大小或用途，请刷新页面再试",
            )
        size, limit = int(request.headers["Content-Length"]), LIMITS[purpose]
        if size > limit:
            raise Invalid(
                f"the file is larger than the limit of {limit // _MIB:,} MiB",
                zh=f"文件超过了 {limit // _MIB:,} MiB 的上限",
            )
        if size + _KEPT_FREE > shutil.disk_usage(self._home.path).free:
            raise NoRoom(_NO_ROOM[0], zh=_NO_ROOM[1])
        return size

    async def _save(self, request: Request, size: int) -> IO[bytes]:
        file = tempfile.TemporaryFile(dir=self._home.path)  # noqa: SIM115
        try:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > size:
                    raise ClientDisconnect
                await run_in_threadpool(file.write, chunk)
            file.seek(0)
        except ClientDisconnect:
            file.close()
            raise Invalid("the upload was cut off", zh="上传中断了") from None
        except OSError:
            file.close()
            raise NoRoom(_NO_ROOM[0], zh=_NO_ROOM[1]) from None
        return file
