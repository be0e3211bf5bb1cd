"""How a OneBot server can fail, and what each way says of a send."""

from config.language import Phrase
from kind.channels.bot import ChannelError, Refusal
from kind.mind.contact.receipts import SendOutcome

TOKEN_CODES = (1401, 1403)
REQUEST_CODES = (1400, 1404)  # a bad request, and an action that the server lacks

NO_SERVER = Refusal(
    Phrase(
        "连不上 OneBot 服务；请检查它是否在运行、QQ 是否已登录，以及 WebSocket 服务器的地址",
        "the OneBot server cannot be reached; check that it runs and is logged in, and its address",
    ),
    SendOutcome.UNREACHABLE,
)
BAD_TOKEN = Refusal(
    Phrase(
        "OneBot 服务不认这个 token；请运行 `kin channel add qq` 重新填",
        "the access token was refused; run `kin channel add qq`",
    ),
    SendOutcome.UNREACHABLE,
)
LOGGED_OUT = Refusal(
    Phrase(
        "机器人的 QQ 掉线了；请到 OneBot 服务（比如 NapCat）里重新登录",
        "the bot's QQ account is logged out; log it in again in the OneBot server",
    ),
    SendOutcome.UNREACHABLE,
)
BROKE_OFF = Refusal(
    Phrase(
        "和 OneBot 服务的连接断了；Kin 会自己重连", "the connection to the OneBot server was lost"
    ),
    SendOutcome.UNCERTAIN,
)
REFUSED = Refusal(
    Phrase("OneBot 服务拒绝了这个请求", "the OneBot server refused the request"),
    SendOutcome.REJECTED,
)
# NapCat gives one code for a send that failed and for one that went but was confirmed late.
FAILED = Refusal(
    Phrase(
        "OneBot 服务报告出错；一直这样的话，请看看两个 QQ 是不是好友、账号有没有被限制",
        "the OneBot server reported a failure; check that the two accounts are friends, "
        "and that QQ has not restricted the bot's",
    ),
    SendOutcome.UNCERTAIN,
)
ALL = (NO_SERVER, BAD_TOKEN, LOGGED_OUT, BROKE_OFF, REFUSED, FAILED)


class Declined(ChannelError):
    """The server answered that a call failed. The connection is still good."""
