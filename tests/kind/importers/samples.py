"""Small made-up exports, and a way to read them with no daemon."""

import io
import json
import zipfile
from zoneinfo import ZoneInfo

from kind import importers
from kind.importers.items import Found, Skipped
from kind.importers.messages import messages
from kind.importers.streams import TextFile
from kind.importers.survey import Choices, survey
from kind.importers.wording import left_out_name

NOON = 1706673600  # 2024-01-31 12:00 in Singapore

OLDER = f"""\
localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime,Remark,NickName,Sender
1,5,1,0,1,{NOON + 7},2,"面包发起来了, 真香",2024-01-31 12:00:07,,阿林,wxid_lin
2,5,1,0,0,{NOON + 60},2,"给我留一块
要带芝麻的",2024-01-31 12:01:00,满满,小满,wxid_man
3,5,3,0,0,{NOON + 70},2,<img/>,2024-01-31 12:01:10,满满,小满,wxid_man
4,5,1,0,1,{NOON + 86400},2,好,2024-02-01 12:00:00,,阿林,wxid_lin
"""

NEWER = """\
消息ID,类型,发送人,时间,内容,备注,昵称,更多信息
7312345678901234561,文本,阿林,2024-01-31 12:00:07,面包发起来了,阿林,阿林,more
7312345678901234562,文本,小满,2024-01-31 12:01:00,好,小满,小满,more
7312345678901234563,文本,小满,2024-01-31 12:01:09,好,小满,小满,more
7312345678901234564,图片,小满,2024-01-31 12:02:00,【图片】,小满,小满,more
7312345678901234565,文本,阿林,2024-02-01 15:30:00,晚点送去,阿林,阿林,more
"""

PYWXDUMP = """\
id,MsgSvrID,type_name,is_sender,talker,room_name,msg,src,CreateTime
1,7312345678901234561,文本,1,我,wxid_man,"面包发起来了, 真香",,2024-01-31 12:00:07
2,7312345678901234562,图片,0,wxid_man,wxid_man,图片,a.dat,2024-01-31 12:00:30
3,7312345678901234563,引用回复,0,wxid_man,wxid_man,"给我留一块

[引用](2024-01-31 12:00:07)阿林:面包发起来了",,2024-01-31 12:01:00
"""

WHATSAPP = """\
31/01/2024, 12:00 - Lin: The bread rose
31/01/2024, 12:01 - Mira: Save me a slice
with sesame
"""


def weflow(wxid="wxid_man"):
    mine = {"isSend": 1, "senderUsername": "wxid_lin", "senderDisplayName": "阿林"}
    theirs = {"isSend": 0, "senderUsername": wxid, "senderDisplayName": "小满"}
    reply = {"localType": 244813135921, "content": "给我留一块[引用 阿林：面包发起来了]"}
    messages = [
        mine | {"createTime": NOON + 7, "localType": 1, "content": "面包发起来了"},
        theirs | {"createTime": NOON + 30, "localType": 3, "content": "[图片]"},
        theirs | {"createTime": NOON + 60} | reply,
    ]
    session = {"wxid": wxid, "displayName": "小满"}
    return {"weflow": {"version": "1.0.3"}, "session": session, "messages": messages}


def claude_chat(name, *said):
    plain = {"sender": "human", "created_at": "2024-01-31T04:00:00.000000Z"}
    messages = [plain | {"uuid": f"m{n}"} | each for n, each in enumerate(said)]
    return {"uuid": name, "name": name, "chat_messages": messages}


def tavern(*said, character="Mira"):
    header = {"user_name": "unused", "character_name": "unused", "chat_metadata": {}}
    greeting = {"name": character, "is_user": False, "send_date": NOON * 1000, "mes": "Hello"}
    plain = {"name": "Lin", "is_user": True, "is_system": False, "send_date": NOON * 1000}
    lines = [header, greeting, *(plain | each for each in said)]
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in lines)


def post(number, sender, text, **fields):
    account = {"Lin": "user1", "Mira": "user2", "Bo": "user3"}[sender]
    plain = {"id": number, "type": "message", "date": "2024-01-31T05:00:00"}
    sent = {"date_unixtime": str(NOON), "from": sender, "from_id": account, "text": text}
    return plain | sent | fields


def chat(name, *posts):
    return {"name": name, "type": "personal_chat", "messages": list(posts)}


def turn(role, *parts, **fields):
    content = {"content_type": "text", "parts": list(parts)}
    return {"author": {"role": role}, "create_time": NOON, "content": content} | fields


def conversation(name, *turns, **fields):
    mapping = {"0": {"parent": None, "message": None}} | {
        str(n): {"parent": str(n - 1), "message": each} for n, each in enumerate(turns, 1)
    }
    about = {"id": name, "title": name, "create_time": NOON - 60}
    return about | {"mapping": mapping, "current_node": str(len(turns))} | fields


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in members.items():
            archive.writestr(name, as_bytes(value))
    return content.getvalue()


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False, indent=1)
    return content.encode() if isinstance(content, str) else content


def items(content, *owners, encoding=None, zone="Asia/Singapore", **options):
    file, choices = TextFile(io.BytesIO(as_bytes(content)), encoding), Choices(owners, **options)
    reader = importers.format_of(file)
    found = survey(reader.read(file), choices)
    return list(messages(reader.read(file), choices, found, ZoneInfo(zone)))


def read(content, *owners, **options):
    return [each.message for each in items(content, *owners, **options) if isinstance(each, Found)]


def causes(content, *owners, **options):
    """Returns why records gave no message, and checks that each cause has its Chinese."""
    lost = [each for each in items(content, *owners, **options) if not isinstance(each, Found)]
    for each in lost:
        zh = each.zh if isinstance(each, Skipped) else left_out_name(each.cause, "zh")
        assert not zh.isascii(), each
    return [each.cause for each in lost]


def ids(content, *owners, **options):
    return [each.id for each in read(content, *owners, **options)]


def threads(content, *owners, **options):
    return [each.thread for each in read(content, *owners, **options)]


def shown(content, *owners, **options):
    """Returns each message's role, speaker, text and time in Singapore."""
    zone = ZoneInfo("Asia/Singapore")
    return [
        (each.role, each.speaker, each.text, f"{each.at.astimezone(zone):%Y-%m-%d %H:%M}")
        for each in read(content, *owners, **options)
    ]
