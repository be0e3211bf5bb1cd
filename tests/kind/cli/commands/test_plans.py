def test_plans_and_methods_are_listed_and_ended(daemon, cli):
    kin = daemon('language = "en"\n')
    assert (cli("plans").out, cli("methods").out) == ("No plans.\n", "No methods.\n")
    cited = {"reason": "asked", "evidence_ids": [kin.hear("I want to bake")]}
    step = {"kind": "create", "content": "a \x1b[2Jtimetable", "completion": "one page"}
    later = step | {"opens_at": "2026-03-09T12:00+08:00"}
    plan = kin.call("plan.create", title="Bread", steps=[later, step | {"after": [1]}], **cited)
    assert "active  Bread" in cli("plans").out
    shown = cli("plans", "show", plan["id"]).out
    assert ("done when: one page" in shown, "after step 1" in shown) == (True, True)
    assert "\x1b" not in shown
    assert cli("plans", "abandon", plan["steps"][0]["id"]).out.count("abandoned") == 3
    assert "Bread" in cli("plans", "--history").out
    assert "no plan has the id" in cli("plans", "show", "nothing").err

    recipe = {"title": "Proof", "applies_when": "baking", "steps": ["wait"], "success": "it rose"}
    method = kin.call("method.propose", **recipe, **cited)
    kin.call("method.use", method_id=method["id"], occasion="first loaf", worked=True, **cited)
    listed = cli("methods").out
    assert ("candidate  Proof" in listed, "worked  first loaf" in listed) == (True, True)
    assert "retired" in cli("methods", "retire", method["id"]).out
    assert cli("methods").out == "No methods.\n"
