"""How a send can fail on any platform. Each platform's own codes are in its `REFUSALS`."""

from config.language import Phrase

NOT_SET_UP = Phrase(
    "这个渠道已经不在设置里了；要用的话，运行 `kin channel add`", "it is no longer set up"
)
UNREADABLE_CREDENTIAL = Phrase(
    "存放 {name} 的文件读不了，或者不是 UTF-8 文本；运行 `kin channel add` 重新填",
    "the file that holds {name} cannot be read as UTF-8 text",
)
NO_CREDENTIAL = Phrase(
    "还没有填 {name}；运行 `kin channel add` 来填",
    "{name} is not set; `kin channel add` asks for it",
)
ODD_CREDENTIAL = Phrase(
    "{name} 的格式不对；请重新完整地复制一遍，不要带别的字",
    "{name} does not look like one; copy it again, whole and with nothing else",
)
MOVED = Phrase(
    "base_url 改过了，Kin 不会把原来的 token 发过去；请运行 `kin channel add` 重新填",
    "base_url is not the address that the token came with; run `kin channel add`",
)
NO_TOKEN = Phrase(
    "平台不认这对 App ID 和 App Secret（{detail}）；请核对后重新填",
    "no token was given for this App ID and App Secret ({detail})",
)
REQUEST_FAILED = Phrase(
    "平台没有处理这个请求（HTTP {status}）；一直这样的话，请检查网络，或者运行 `kin channel add`",
    "the request failed (HTTP {status})",
)
NO_MESSAGE_ID = Phrase("平台没有返回 message_id，不确定是否送达", "the answer has no message_id")
NO_FILES = Phrase("这个渠道发不了文件", "it takes no files")
NO_FILE_KEY = Phrase("文件没有传上去：平台没有返回 file_key", "the upload's answer has no file_key")
NO_UPLOAD_ADDRESS = Phrase(
    "文件没有传上去：平台没有给出上传地址", "no address was given for the upload"
)
UPLOAD_FAILED = Phrase("文件没有传上去（HTTP {status}）", "the upload failed (HTTP {status})")
