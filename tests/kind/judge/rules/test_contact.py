from datetime import timedelta

import pytest

from config.dimensions import Dimension as D
from config.settings import Settings
from kind.judge.rules import RulesJudge
from kind.mind.affect import scores
from kind.mind.contact.gate import Pause
from kind.mind.desires import Desire
from kind.mind.proposal import Trigger
from kind.mind.sources import Role
from tests.kind.judge.situations import NOW, SETTINGS, appraise, at, fallen_due, situation, source

ZH = "明天下午三点面试，好紧张"
LOOKS = [each for each in Trigger if each not in (Trigger.EXPERIENCE, Trigger.MESSAGE_SENT)]
EVENT = source("a look", role=Role.INTERNAL)
HOSTS = Desire(
    id="des_host",
    kind="contact",
    content="a private note",
    topic="旅行",
    strength=60,
    completion="told",
    created_at=NOW,
    expires_at=at("03-20 10:00"),
)


def look(occasion, **state):
    return RulesJudge().appraise(situation(EVENT, **state), occasion).proposal


@pytest.mark.parametrize("occasion", LOOKS)
def test_a_due_concern_carries_initiative_past_the_threshold(occasion):
    concern, desire, now = fallen_due(ZH)
    proposal = look(occasion, now=now, held=[concern], wanted=[desire])
    (move,) = proposal.scores
    assert (move.dimension, move.value) == (D.INITIATIVE, 90)
    assert move.evidence_ids == (EVENT.id, source(ZH).id)
    assert (proposal.decision.action, proposal.decision.desire_id) == ("speak", desire.id)


@pytest.mark.parametrize("occasion", LOOKS)
def test_silence_makes_no_desire_and_raises_nothing(occasion):
    proposal = look(occasion, scores={D.INITIATIVE: 99})
    assert proposal.model_dump(exclude_defaults=True).keys() == {"decision"}
    assert proposal.decision.action == "wait"


@pytest.mark.parametrize(("initiative", "action"), [(74.4, "wait"), (74.5, "speak")])
def test_the_threshold_decides_on_other_desires(initiative, action):
    proposal = look(Trigger.DRIVE_CROSSED, wanted=[HOSTS], scores={D.INITIATIVE: initiative})
    assert (proposal.scores, proposal.decision.action) == ((), action)


def test_a_closed_gate_is_given_as_the_reason_to_wait():
    concern, desire, now = fallen_due(ZH)
    state = {"held": [concern], "wanted": [desire], "pause": Pause(paused=True)}
    decision = look(
        Trigger.CONCERN_DUE, now=now, settings=Settings(language="en"), **state
    ).decision
    assert (decision.action, decision.reason) == ("wait", "contact is paused")


@pytest.mark.parametrize("text", ["面试过了", "面试改到下周一了"])
def test_nothing_is_asked_that_the_owner_has_just_settled(text):
    concern, desire, now = fallen_due(ZH)
    proposal = appraise(text, now, held=[concern], wanted=[desire], scores={D.INITIATIVE: 90})
    assert proposal.decision.action == "wait"


@pytest.mark.parametrize(("left", "crosses"), [([], False), ([HOSTS], True)])
def test_sending_lowers_initiative_and_what_is_left_brings_it_back(left, crosses):
    proposal = look(Trigger.MESSAGE_SENT, wanted=left, scores={D.INITIATIVE: 90})
    rest = scores.at_rest(D.INITIATIVE, SETTINGS.affect, NOW)
    value, drive = proposal.scores[0].value, proposal.drives[0]
    curve = scores.move(rest, value, drive, [EVENT], SETTINGS.affect, NOW)
    reached = [scores.reaches(curve.value(NOW + timedelta(hours=h)), 75) for h in (0, 1.5, 2)]
    assert reached == [False, False, crosses]
    assert proposal.decision.action == "wait"


def follow_up(text, *others, repeated=None):
    concern, desire, now = fallen_due(text)
    shown = situation(source(text), *others, now=now, held=[concern], wanted=[desire])
    return RulesJudge().draft(shown, desire, repeated)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (ZH, "面试怎么样？"),
        ("my exam is on Friday", "How did the exam go?"),
        ("明天{0}面试{quote}", "面试怎么样？"),
        ("我在看电影", "电影怎么样，喜欢吗？"),
        ("明天手术", "情况怎么样？不急，方便的时候再说。"),
        ("The funeral is tomorrow", "How are you holding up? I'm here if you want to talk."),
    ],
)
def test_a_follow_up_quotes_the_owner_and_asks_in_a_fitting_tone(text, question):
    draft = follow_up(text, source("随便聊聊"), source("面试加油", role=Role.KIN))
    assert draft.action == "send"
    assert text in draft.bubbles[0]
    assert draft.bubbles[1:] == (question,)
    assert text in draft.gist


@pytest.mark.parametrize("text", ["不想活了", "I want to die"])
def test_a_check_in_does_not_quote_the_words_back(text):
    said = " ".join(follow_up(text).bubbles)
    assert text not in said
    assert said.isascii() == text.isascii()


def test_a_repeated_draft_is_withdrawn():
    draft = follow_up(ZH, repeated="面试怎么样？")
    assert (draft.action, draft.bubbles) == ("withdraw", ())


def test_a_hosts_desire_names_its_topic_and_quotes_no_one_but_the_owner():
    shown = situation(source("我也想去旅行", role=Role.KIN))
    said = " ".join(RulesJudge().draft(shown, HOSTS, None).bubbles)
    assert "旅行" in said
    assert not any(words in said for words in ("private", "我也想去", "你之前说"))


def test_a_long_message_is_quoted_by_the_sentence_on_the_topic():
    shown = situation(source("今天很平常。" * 50 + "夏天想去云南旅行。" + "别的没了。" * 50))
    assert RulesJudge().draft(shown, HOSTS, None).bubbles[0] == "你之前说「夏天想去云南旅行」"
