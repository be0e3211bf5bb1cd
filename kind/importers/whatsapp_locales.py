"""The words that WhatsApp itself puts in an export, in the languages that Kin knows."""

import re

MARKS = "\u200e\u200f\u202a-\u202e\u2066-\u2069"  # they set the direction of text, unseen

_OWN = "\u200e"  # on an iPhone, it begins all that WhatsApp wrote itself
# The hour at which each part of the day begins, so that 中午1:05 is 13:05 and 晚上12:05 is 00:05.
_PARTS_OF_DAY = {
    0: "am 上午 凌晨 清晨 早上 午夜 午前 오전 vorm morgens vormittags damanhã damadrugada",
    10: "中午 mittags",
    12: "pm 下午 傍晚 午後 오후 nachm nachmittags datarde",
    17: "晚上 abends danoite",
    18: "半夜 nachts",
}
_BEGINS = {word: hour for hour, words in _PARTS_OF_DAY.items() for word in words.split()}
_FILLERS = ("", "à", "às", "um", "om", "kl", "klo", "uhr")

_IN_ANGLES = (
    "omitted|attached:|was edited|省略|略去|忽略|附件|已附加|已编辑|已編輯|经过编辑|經過編輯"
    "|medien|anhang:|bearbeitet|médias|pièce jointe|modifié|multimedia|adjunto:|editó"
    "|mídia|anexado:|editada|media omess|allegato:|modificato|weggelaten|bijlage:|bewerkt"
)
_ATTACHED = (
    "file attached|文件附件|附件檔案|檔案已附加|Datei angehängt|fichier joint|archivo adjunto"
    "|arquivo anexado|ficheiro anexado|file allegato|bestand bijgevoegd"
)
_OMITTED = (
    "omitted|已忽略|已省略|已略去|weggelassen|absente?|omise?|omitid[ao]|omess[ao]|ocultad[ao]"
)
_PLACEHOLDER = re.compile(
    rf"{_OWN}?<(?=[^<>\n]{{0,40}}(?:{_IN_ANGLES}))[^<>\n]{{1,300}}>$"
    rf"|{_OWN}[^{_OWN}\n]{{0,40}}(?:{_OMITTED})$"
    rf"|^[^\n]{{1,300}}\.\w{{2,5}} \((?:{_ATTACHED})\)$"
    rf"|^{_OWN}?[A-Z]{{3}}-\d{{8}}-WA\d+\.\w+ \([^\n]{{1,40}}\)$"
    rf"|^[^\n]{{1,300}}\.\w{{2,5}} • {_OWN}[^\n]{{1,300}}$",
    re.IGNORECASE | re.MULTILINE,
)
_NOTICE = re.compile(
    r"(?:null|This message was deleted|You deleted this message|Missed (?:voice|video) call"
    r"|Waiting for this message|Messages and calls are end-to-end encrypted\..*"
    r"|(?:image|video|audio|sticker|GIF|document) omitted|(?:圖片|影片|音訊|貼圖)已略去"
    r"|[这此]条?(?:消息|信息)已被?删除|[你您]已?删除了?[这此]条?(?:消息|信息)|未接(?:语音|视频)(?:通话|来电)"
    r"|此訊息已被?刪除|[你您]已刪除此訊息|(?:消息|信息)和通话[^\n]{0,9}端到端加密.*"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    r"|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Mensagem apagada"
    r"|Questo messaggio è stato eliminato|Dit bericht is verwijderd)[.。]?"
)


def hour_of(hour: int, around: str) -> int | None:
    """Returns the hour on a 24-hour clock, or None if the words around it are unknown."""
    word = "".join(filter(str.isalpha, around)).lower()
    if word in _FILLERS or (word in _BEGINS and hour > 12):
        return hour
    if (begins := _BEGINS.get(word)) is None:
        return None
    return (begins + (hour - begins) % 12) % 24


def typed(text: str) -> str:
    """Returns a message without its placeholders for media, or its note of an edit."""
    lines = "\n".join(line.rstrip() for line in text.split("\n"))
    return re.sub("[\u2066-\u2069]", "", _PLACEHOLDER.sub("", lines)).strip()


def is_notice(text: str) -> bool:
    """Whether WhatsApp wrote it under someone's name, as for a call or a deleted message."""
    return text.startswith(_OWN) or bool(_NOTICE.fullmatch(text))
