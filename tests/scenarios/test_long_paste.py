"""A long paste is shortened in the middle, since its question often comes last."""

PASTE = f"Here is my lease. {'The tenant shall pay. ' * 9_000}May I keep a parrot?"


def test_each_prompt_keeps_its_start_and_its_end(rig, model):
    kin = rig(model.settings)
    kin.chat(PASTE)
    kin.skip(minutes=11)
    kin.chat("Well?")
    first, second = model.briefings["reply"]
    shown = [
        first["answer"][0],
        second["conversation"][0],
        model.briefings["appraise"][0]["new"][0],
        model.briefings["consolidate"][0]["new"][0],
    ]
    for text in (each["text"] for each in shown):
        assert text.startswith("Here is my lease.")
        assert text.endswith("May I keep a parrot?")
        assert len(text) <= 8_001
