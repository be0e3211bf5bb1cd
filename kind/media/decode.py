"""A program that scales the picture on stdin down, or transcribes the speech on it.

As a subprocess it can be killed if it hangs, and its memory is returned when it ends.
"""

import io
import resource
import sys
from contextlib import suppress

TOO_LARGE, NO_MODEL = 4, 5
MAX_SECONDS = 600
_MAX_PIXELS = 210_000_000  # the largest that a phone takes
_MAX_DECODED_PIXELS = 64_000_000
_SENT_PIXELS, _SENT_SIDE = 1_300_000, 4_096
_PICTURES = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
# No playlists, which would have FFmpeg open other files.
_SOUNDS = "ogg,matroska,webm,mov,mp4,m4a,mp3,wav,flac,aac,amr"
_RATE = 16_000
_MAX_MEMORY_BYTES = 1536 * 1024**2


def picture(data: bytes) -> bytes:
    """Returns an upright JPEG of the pixels alone, scaled by area to suit long screenshots."""
    from PIL import Image, ImageOps

    with suppress(ValueError):  # macOS takes no such limit
        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    Image.MAX_IMAGE_PIXELS = _MAX_PIXELS // 2  # it refuses twice this
    try:
        image = Image.open(io.BytesIO(data), formats=_PICTURES)
    except Image.DecompressionBombError:
        sys.exit(TOO_LARGE)
    scale = min((_SENT_PIXELS / image.width / image.height) ** 0.5, _SENT_SIDE / max(image.size))
    size = max(int(image.width * scale), 1), max(int(image.height * scale), 1)
    image.draft(None, size)  # a JPEG is then decoded at a fraction of its size
    if image.width * image.height > _MAX_DECODED_PIXELS:
        sys.exit(TOO_LARGE)
    smooth = image.convert("RGBA") if image.mode in ("1", "P") else image
    smooth.thumbnail(size)
    upright = ImageOps.exif_transpose(smooth).convert("RGBA")
    plain, sent = Image.new("RGB", upright.size, "white"), io.BytesIO()
    plain.paste(upright, mask=upright)
    plain.save(sent, "JPEG", quality=85)
    return sent.getvalue()


def speech(data: bytes, name: str, folder: str, language: str) -> bytes:
    import av
    import numpy as np
    from faster_whisper import WhisperModel

    samples, resampler = bytearray(), av.AudioResampler("flt", "mono", _RATE)
    with av.open(io.BytesIO(data), options={"format_whitelist": _SOUNDS}) as sound:
        for frame in sound.decode(audio=0):
            for resampled in resampler.resample(frame):
                samples += resampled.to_ndarray().tobytes()
            if len(samples) > 4 * _RATE * MAX_SECONDS:
                sys.exit(TOO_LARGE)
    try:
        model = WhisperModel(name, "cpu", compute_type="int8", download_root=folder)
    except Exception:
        sys.exit(NO_MODEL)
    # Without the voice filter, Whisper makes up words for silence.
    audio = np.frombuffer(samples, np.float32)
    segments, _ = model.transcribe(audio, language=language or None, vad_filter=True)
    return "".join(each.text for each in segments).encode()


def main() -> None:
    data, (task, *options) = sys.stdin.buffer.read(), sys.argv[1:]
    sys.stdout.buffer.write(picture(data) if task == "picture" else speech(data, *options))


if __name__ == "__main__":
    main()
