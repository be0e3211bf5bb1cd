from collections import defaultdict

import pytest

from actors.services import outside_reasons
from actors.services.stored_reasons import failure


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ("telegram: it is too large (HTTP 413)", "telegram：内容太大，Telegram 不收（HTTP 413）"),
        (
            "wechat: KEY is not set; `kin channel add` asks for it",
            "wechat：还没有填 KEY；运行 `kin channel add` 来填",
        ),
        ("a.example: no answer within 9 s", "a.example：等了 9 秒没有回应，请检查网络或代理"),
        ("embedding: the vectors differ in length", "按意思索引出了问题：返回的向量长短不一"),
        ("./look ended with status 3: {oops}", "./look 出错退出了（状态 3）：{oops}"),
    ],
)
def test_a_stored_failure_is_told_in_chinese_and_kept_in_english(stored, said):
    assert (failure(stored, "zh"), failure(stored, "en")) == (said, stored)


def test_no_text_is_taken_for_an_earlier_one():
    fields = defaultdict(lambda: "7")
    for zh, en in (*outside_reasons.CHANNELS, *outside_reasons.OTHERS):
        assert failure(en.format_map(fields), "zh") == zh.format_map(fields)
