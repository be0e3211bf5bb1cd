"""What Kin can see and hear, and what it tells the owner when it cannot."""

from collections.abc import Iterable

from actors.runtime.payloads import Perceive
from actors.runtime.world import World
from actors.services.outbox.messages import enqueue_message, notify_once
from config.language import Phrase
from config.models import ModelRole
from kind.judge.quirks import Quirks
from kind.media.decode import MAX_SECONDS
from kind.media.hearing import can_hear
from kind.mind.media import MAX_BYTES, Attachment, MediaState, Medium
from kind.mind.outbox import MessageKind
from kind.mind.sources import Source

_MENDABLE = (MediaState.NO_READER, MediaState.FAILED)
_WHAT = {
    Medium.PICTURE: Phrase("这张图片", "that picture"),
    Medium.VOICE: Phrase("这条语音", "that voice note"),
    Medium.VIDEO: Phrase("这段视频", "that video"),
    Medium.FILE: Phrase("这个文件", "that file"),
}
_FAULTS = {
    MediaState.DAMAGED: Phrase(
        "{what}打不开，可能损坏或加密了。你的消息已经存下。",
        "I can't open {what}: it is damaged or locked. Your message is saved.",
    ),
    MediaState.TOO_LARGE: Phrase(
        "{what}太大了，打不开（上限：{mb} MB，图片 6400 万像素，语音 {minutes} 分钟）。"
        "你的消息已经存下。",
        "I can't open {what}: it is too large (the limits are {mb} MB, 64 megapixels, and "
        "{minutes} minutes of speech). Your message is saved.",
    ),
    MediaState.NO_ROOM: Phrase(
        "{what}没存下：{quota} MB 的空间用完了。你的消息已经存下。"
        "调高 kin.toml 里的 media.quota_mb 之后再发一次吧。",
        "I couldn't keep {what}: the {quota} MB for media are used up. Your message is saved. "
        "Raise media.quota_mb in kin.toml, and send it again.",
    ),
    MediaState.NOT_FETCHED: Phrase(
        "{what}没能下载，可能是网络问题，或者超过了 {mb} MB。你的消息已经存下。",
        "I couldn't download {what}: the network failed, or it is over {mb} MB. "
        "Your message is saved.",
    ),
    MediaState.FAILED: Phrase(
        "{what}已经存下，但负责识别它的模型出了错，原因记在 Kin 的日志里。",
        "I've kept {what}, but the model that reads it failed. Kin's log has the cause.",
    ),
}
# A model that replies says these in its own words.
_WITHOUT_A_MODEL = {
    MediaState.UNSUPPORTED: Phrase(
        "{what}已经存下，但这种格式我读不了。", "I've kept {what}, but can't read its format."
    ),
    MediaState.EMPTY: Phrase(
        "{what}已经存下，但里面没找到字句。", "I've kept {what}, but found no words in it."
    ),
}
_SET_UP = {
    Medium.PICTURE: Phrase(
        "图片会存下，但 Kin 现在看不到。用 `kin model --role vision` 选一个能看图的模型。",
        "Pictures are kept, but Kin cannot see them. Pick a model that can with "
        "`kin model --role vision`.",
    ),
    Medium.VOICE: Phrase(
        "语音会存下，但 Kin 现在听不到。"
        "在 kin.toml 里写 [transcription]，或者带上 voice 扩展重装 Kin。",
        "Voice notes are kept, but Kin cannot hear them. Write [transcription] in kin.toml, or "
        "install Kin with the voice extra.",
    ),
}
_SET_UP[Medium.FILE] = _SET_UP[Medium.PICTURE]  # only a picture sent as a file lacks a reader


def can_see(world: World) -> bool:
    """A model is taken to see until its server has refused a picture."""
    endpoint = world.endpoint(ModelRole.VISION)
    if endpoint is None or not world.settings.media.describe_pictures:
        return False
    return world.model_quirks.get((endpoint.base_url, endpoint.name), Quirks()).takes_pictures


def abilities(world: World) -> dict[str, str | bool]:
    return {
        "see_pictures": can_see(world) or "no, so ask for no photo",
        "hear_voice": can_hear(world.settings.transcription) or "no",
    }


def try_again(source: Source, world: World) -> Source:
    """Has whatever found no reader, or a failing one, read afresh: that may have been mended."""
    attachments = tuple(
        each.replace(state=MediaState.PENDING) if each.state in _MENDABLE else each
        for each in source.attachments
    )
    if source.is_pending or attachments == source.attachments:
        return source
    source = source.replace(attachments=attachments)
    world.store.sources.save_reading(source)
    world.enqueue(Perceive(source_id=source.id, reply=True))
    return source


def notify_of_faults(source: Source, attachments: Iterable[Attachment], world: World) -> None:
    """Says why something could not be read. How to set a sense up is said only once."""
    settings = world.settings
    phrases = _FAULTS | ({} if world.endpoint(ModelRole.REPLY) else _WITHOUT_A_MODEL)
    limits = {"mb": MAX_BYTES >> 20, "minutes": MAX_SECONDS // 60, "quota": settings.media.quota_mb}
    for medium, state in dict.fromkeys((each.medium, each.state) for each in attachments):
        if phrase := phrases.get(state):
            text = phrase.say(
                settings.language, what=_WHAT[medium].say(settings.language), **limits
            )
            enqueue_message(world, MessageKind.NOTICE, [text], state, [source])
        elif state is MediaState.NO_READER and (
            medium is not Medium.PICTURE or settings.media.describe_pictures
        ):
            notify_once(world, f"{state}:{medium}", "", _SET_UP[medium], source)
