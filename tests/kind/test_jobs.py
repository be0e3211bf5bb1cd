from datetime import UTC, datetime, timedelta

from kind import jobs

NOW = datetime(2026, 3, 2, tzinfo=UTC)
JOB = jobs.Job(
    id=1, actor="a", kind="k", key=None, payload="", priority=1, created_at=NOW, due_at=NOW
)


def test_a_job_that_kills_the_daemon_each_time_is_quarantined():
    job = JOB
    for _ in range(jobs.MAX_ATTEMPTS):
        job = jobs.claimed(job)
        assert job.state == "running"
    job = jobs.claimed(job)
    assert (job.state, job.error) == ("quarantined", "it never finished")


def test_backoff_is_spread_by_jitter_and_has_a_ceiling():
    def wait(waits, jitter):
        job = jobs.claimed(JOB.replace(waits=waits))
        return (jobs.postponed(job, "away", timedelta(0), jitter, NOW).due_at - NOW).total_seconds()

    assert [wait(0, 0), wait(0, 1), wait(1, 0), wait(10**6, 0)] == [20, 30, 80, 900]
