"""Start, check, submit and verify a method for the leaderboard."""

from harness.submissions.conformance import check
from harness.submissions.scaffold import new_method
from harness.submissions.submitting import estimate_submission, submit
from harness.submissions.verification import verify

__all__ = ["check", "estimate_submission", "new_method", "submit", "verify"]
