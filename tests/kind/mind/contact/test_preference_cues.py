import pytest

from config.settings import Settings
from kind.mind.contact.preference_cues import read

ASKED = """
以后晚上十点到早上八点别找我 | 22:00-08:00
晚上11点半到7点不要给我发消息了 | 23:30-07:00
23:00-07:30别打扰我 | 23:00-07:30
十二点到十点别找我 | 00:00-10:00
晚上十點以後別給我發消息 | 22:00-09:00
從晚上十點到八點之間別來找我 | 22:00-08:00
早上十点前别找我，谢谢 | 00:00-10:00
don't write between 22:30 and 7 | 22:30-07:00
Please don't message me after 9pm. | 21:00-09:00
no messages from 1am to 11am | 01:00-11:00
don't text me before ten in the morning | 00:00-10:00
每天最多给我发两条 | 2
每天最多主动找我3次吧 | 3
at most two messages a day, please | 2
message me only once a day | 1
if I haven't replied, wait | off
Please don’t text me again when I haven’t answered. | off
don't double text me | off
我没回就别再发了 | off
以后如果我沒回覆，就先不要給我發消息 | off
我没回的话，别再给我发消息了 | off
我没回你也可以继续发 | on
就算我没回，你也可以给我发消息 | on
you can message me even if I haven't replied | on
"""
NOT_ASKED = """
两点到四点别找我
下午两点到四点别找我
don't message me between 2pm and 4pm
今晚十点以后别找我
十点前别找我
早上八点前别找我
凌晨一点以后别找我
don't message me after 9pm tonight
don't message me after 99
我跟他说，晚上十点以后别找我
she said: at most two messages a day
每天最多喝两杯
他没回就别再发了
我跟他说，我没回就别再发了
我没回家就别等我了
我没回你也可以继续发？
she said "if I haven't replied, wait"
if I haven't replied, wait for me at the station
"""


@pytest.mark.parametrize("row", ASKED.strip().splitlines())
def test_a_plain_request_is_read(row):
    text, value = row.split(" | ")
    assert [cue.value for cue in read(text, Settings())] == [value]


@pytest.mark.parametrize("text", NOT_ASKED.strip().splitlines())
def test_what_is_for_once_unclear_hearsay_or_would_shorten_the_night_is_not(text):
    assert list(read(text, Settings())) == []
