def test_the_count_of_messages_follows_adding_repeating_and_forgetting(rig):
    kin = rig()
    first = kin.hear("第一句", id="one")
    kin.hear("第一句", id="one")
    kin.hear("an answer", role="kin")
    kin.call("task.open", id="task", title="not a message", kind="chore")
    kin.call("task.close", id="task", outcome="completed")
    spoken = "SELECT count(*) FROM source WHERE role IN ('owner', 'kin')"
    (before,) = kin.store.db.execute(spoken).fetchone()
    assert kin.call("status")["sources"] == before >= 2
    kin.call("source.forget", source_id=first)
    kin.settle()
    assert kin.call("status")["sources"] == before - 1
