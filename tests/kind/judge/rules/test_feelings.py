import pytest

from config.dimensions import Dimension as D
from config.settings import Settings
from kind.judge.rules import RulesJudge
from kind.mind.affect.signals import Signal
from kind.mind.proposal import Trigger
from kind.mind.sources import Role
from tests.kind.judge.situations import NOW, SETTINGS, appraise, at, situation, source


def scores(text, **state):
    return {move.dimension: move.value for move in appraise(text, **state).scores}


NERVOUS = """
明天下午三点面试，好紧张
不禁有点紧张
紧张得不行
我特别紧张
忍不住担心
能不紧张吗
不是吧 好紧张
我好緊張
我每天都很焦虑
我有点担心你
跟你说我好紧张
面试之前好紧张
嘴上说不紧张，其实很害怕
好紧张怎么办？
担心会不会挂
我担心如果没过怎么办
I'm so nervous
ＩＭ  SO  NERVOUS
can't stop worrying
I can’t help but worry
I've never been so scared
I'm not ready and I'm nervous
Not gonna lie, I'm scared
My boss makes me anxious
"""

CALM = """
我不紧张
我不緊張
一点也不担心
别担心
不用太担心
没什么好害怕的
我没有那么紧张
紧张不起来
你紧张吗
你紧张不紧张
你好像很紧张
他很紧张
我妈很担心
时间很紧张
以前很害怕打针
如果紧张就深呼吸
I'm not nervous
I’m not at all nervous
I don't feel that anxious
no worries
don't worry
I'm no longer scared
nothing to be afraid of
are you nervous?
you sound nervous
my dog is scared
I was nervous last time
"""


@pytest.mark.parametrize("text", NERVOUS.strip().splitlines())
def test_stated_nerves_raise_worry_and_care(text):
    moved = scores(text)
    assert moved[D.WORRY] >= 45
    assert moved[D.CARE] > 65


@pytest.mark.parametrize("text", CALM.strip().splitlines())
def test_nerves_that_are_denied_asked_about_or_not_the_owners_move_nothing(text):
    proposal = appraise(text)
    assert proposal.scores == ()
    assert proposal.understanding is None


@pytest.mark.parametrize(
    ("text", "dimension", "rises"),
    [
        ("今天好开心", D.MOOD, True),
        ("今天不开心", D.MOOD, False),
        ("I'm so sad", D.PLAYFULNESS, False),
        ("累死了", D.CARE, True),
        ("想死你了", D.CLOSENESS, True),
        ("love you", D.CLOSENESS, True),
        ("谢谢你", D.MOOD, True),
        ("hahaha", D.PLAYFULNESS, True),
        ("闭嘴", D.GRIEVANCE, True),
        ("终于松了一口气", D.WORRY, False),
        ("can't wait!", D.ANTICIPATION, True),
    ],
)
def test_other_feelings_move_their_scores(text, dimension, rises):
    assert (scores(text)[dimension] > SETTINGS.affect.baseline(dimension)) is rises


def test_a_score_saturates():
    assert 95 < scores("好紧张", scores={D.WORRY: 95})[D.WORRY] < 100


def test_a_message_moves_a_dimension_once():
    moved = [move.dimension for move in appraise("好紧张，好难过，真的好紧张").scores]
    assert len(moved) == len(set(moved))
    assert scores("紧张，紧张，紧张") == scores("紧张")


def test_a_move_cites_the_message_and_names_the_cue_in_the_set_language():
    move = appraise("好紧张", settings=Settings(language="en")).scores[0]
    assert move.evidence_ids == (source("好紧张").id,)
    assert move.reason == "you are nervous or worried (“紧张”)"


def test_kins_own_words_move_nothing():
    shown = situation(source("明天面试，好紧张", role=Role.KIN))
    proposal = RulesJudge().appraise(shown, Trigger.EXPERIENCE).proposal
    assert (proposal.scores, proposal.concerns) == ((), ())


def test_danger_leaves_no_playfulness_even_beside_laughter():
    moved = scores("哈哈哈，不想活了", scores={D.PLAYFULNESS: 95})
    assert moved[D.PLAYFULNESS] < 15
    assert min(moved[D.WORRY], moved[D.CARE]) > 80


def test_laughter_raises_nothing_while_danger_holds():
    danger = Signal(id="danger", since=NOW, until=at("03-05 10:00"))
    assert scores("哈哈", signals=(danger,)) == {}
