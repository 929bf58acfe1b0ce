"""The suites that have a ranking, which are those that a submission can enter."""

RANKED_SUITES = {
    "leaderboard": "Leaderboard",
    "wide": "Wide",
    "practice": "Practice",
    "real": "Real data",
    "recent": "Recent graphs",
}
