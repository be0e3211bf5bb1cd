"""WeChat's file store, which holds each file under AES-128-ECB with a key of its own."""

from base64 import b64decode
from urllib.parse import quote, urlencode

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

from kind.channels import bot, failures
from kind.channels.bot import ChannelError, Json, Stopped
from kind.mind.contact.receipts import SendOutcome


def fetch(media_url: str, file: Json, stopped: Stopped) -> bytes:
    """Downloads and decrypts a file, only from `media_url`, whatever the message names."""
    media = file["media"]
    url = media.get("full_url", "")
    if not url.startswith(f"{media_url}/"):
        query = quote(media["encrypt_query_param"], safe="")
        url = f"{media_url}/download?encrypted_query_param={query}"
    content = bot.download(url, stopped)
    key = file.get("aeskey", "").encode() or b64decode(media.get("aes_key", ""))
    return _decrypt(content, key) if key else content


def upload(media_url: str, permit: Json, filekey: str, encrypted: bytes) -> str:
    """Uploads to where `getuploadurl` said, and returns what a message names the file by."""
    if not (url := permit.get("upload_full_url")):
        if not permit.get("upload_param"):
            raise ChannelError.of(failures.NO_UPLOAD_ADDRESS)
        query = {"encrypted_query_param": permit["upload_param"], "filekey": filekey}
        url = f"{media_url}/upload?{urlencode(query)}"
    headers = {"Content-Type": "application/octet-stream"}
    response = bot.request("POST", url, content=encrypted, headers=headers, deadline_s=bot.UPLOAD_S)
    if response.is_success and (name := response.headers.get("x-encrypted-param")):
        return str(name)
    refused = response.is_client_error and response.status_code != 429
    outcome = SendOutcome.REJECTED if refused else SendOutcome.UNREACHABLE
    raise ChannelError.with_outcome(failures.UPLOAD_FAILED, outcome, status=response.status_code)


def encrypt(content: bytes, key: bytes) -> bytes:
    cipher, padding = Cipher(algorithms.AES(key), modes.ECB()).encryptor(), PKCS7(128).padder()
    return cipher.update(padding.update(content) + padding.finalize()) + cipher.finalize()


def _decrypt(content: bytes, key: bytes) -> bytes:
    """The key is 16 bytes, or their 32 hex digits."""
    key = bytes.fromhex(key.decode()) if len(key) == 32 else key
    cipher = Cipher(algorithms.AES(key), modes.ECB()).decryptor()
    padding = PKCS7(128).unpadder()
    return padding.update(cipher.update(content) + cipher.finalize()) + padding.finalize()
