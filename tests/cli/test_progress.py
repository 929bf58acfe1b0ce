import time

from harness.cli import progress


def test_slow_work_leaves_lines_in_a_log_and_quick_work_none(monkeypatch, capsys):
    with progress.show_activity("Quick"):
        pass
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_A_LINE", 0.01)
    said = ""
    with progress.show_activity("Starting") as say:
        say("Rerun 1 of 4", 0.25)
        for _ in range(500):
            time.sleep(0.01)
            if "left" in (said := said + capsys.readouterr().err):
                break
    assert "Rerun 1 of 4; 0:00:0" in said
