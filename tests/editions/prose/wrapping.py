"""Wrap a true answer in the drafts, asides and rejections that models write around it.

Some of the phrases hold no cue that the readers know. A reader may decline those replies, but it
may not misread them.
"""

import random
from collections import Counter

from harness.methods.replies import read_choice, read_edges, read_names

OPENINGS = ["", "", "Sure!", "Let me think about this.", "Good question. Several things matter."]
CLOSINGS = ["", "", "I hope this helps!", "Let me know if you want more.", "That is all."]
PLAIN_HEADINGS = ["", "", "Here is my result:", "Direct relations:", "### Solution"]
FINAL_HEADINGS = ["Final answer:", "**Final answer**", "## Answer", "So my answer is:"]
DRAFT_HEADINGS = ["Draft:", "First attempt:", "My initial guess:", "Jotting some down:", "Ideas:"]
TURNS = ["Wait, that is off.", "Hmm, let me redo this.", "On closer look I disagree.", ""]
REJECTED_HEADINGS = [
    "Removed:",
    "**Rejected**",
    "I left these out:",
    "Considered but not included:",
    "These fail the test:",
    "Red herrings:",
    "Tossed:",
]
REJECTIONS = [
    "{} (removed)",
    "{} (rejected: no mechanism)",
    "~~{}~~",
    "{} ❌",
    "{}: no",
    "{} - not direct",
    "{} (axed)",
    "{} (this one does not survive scrutiny)",
    "{} (only through another variable)",
    "{} (a fluke of the sample, best forgotten)",
]
REASONS = ["{} (a well known mechanism)", "{}: the literature agrees on it", "**{}**"]
ASIDES = [
    "I ruled out {}.",
    "{} is not direct, so I leave it out.",
    "At first I considered {}.",
    "One might expect {}, but the evidence is thin.",
    "Nothing supports {}.",
    "{} would be a stretch.",
    "I chose against {}.",
]
CHOICE_ANSWERS = ["{}", "**{}**", "The answer is {}.", "Answer: {}", "I choose option {}.", "({})"]
CHOICE_DRAFTS = ["My first thought was {}.", "Draft answer: {}", "The answer is {}. Wait, no."]


def wrapped_list(chance: random.Random, true: list[str], false: list[str]) -> str:
    """`true` and `false` are items as they are written, such as "A -> B"."""

    def listed(items):
        bullet = chance.choice(["- ", "* ", "{}. ", "{}) ", ""])
        return "\n".join(bullet.format(n) + item for n, item in enumerate(items, 1))

    def some_false():
        return chance.sample(false, chance.randint(1, 2))

    items = [chance.choice(REASONS).format(i) if chance.random() < 0.1 else i for i in true]
    if chance.random() < 0.3:
        rejected = chance.choice(REJECTIONS).format(chance.choice(false))
        items.insert(chance.randint(0, len(items)), rejected)
    before, after, drafted = [], [], chance.random() < 0.3
    if drafted:
        before += [f"{chance.choice(DRAFT_HEADINGS)}\n{listed(true[:1] + some_false())}"]
        before += [chance.choice(TURNS)]
    if chance.random() < 0.4:
        rejected = f"{chance.choice(REJECTED_HEADINGS)}\n{listed(some_false())}"
        chance.choice([before, after]).append(rejected)
    if chance.random() < 0.4:
        chance.choice([before, after]).append(chance.choice(ASIDES).format(chance.choice(false)))
    heading = chance.choice(FINAL_HEADINGS if chance.random() < 0.3 + drafted else PLAIN_HEADINGS)
    return _joined(chance, before, f"{heading}\n{_tagged(chance, listed(items))}", after)


def wrapped_choice(chance: random.Random, true: str, options: dict[str, str]) -> str:
    others = [letter for letter in options if letter != true]
    before, after = [], []
    if chance.random() < 0.3:
        before.append(chance.choice(CHOICE_DRAFTS).format(chance.choice(others)))
    if chance.random() < 0.3:
        verdicts = {letter: chance.choice(["unlikely", "far-fetched", "no"]) for letter in others}
        lines = (f"{k}. {said}: {verdicts.get(k, 'plausible')}." for k, said in options.items())
        before.append("\n".join(lines))
    for letter in others:
        if chance.random() < 0.4:
            named = chance.choice([f"option {letter}", options[letter]])
            chance.choice([before, after]).append(chance.choice(ASIDES).format(named))
    answer = chance.choice([*CHOICE_ANSWERS, f"{{}}. {options[true]}"]).format(true)
    return _joined(chance, before, _tagged(chance, answer), after)


def _tagged(chance, answer):
    return f"<answer>\n{answer}\n</answer>" if chance.random() < 0.25 else answer


def _joined(chance, before, answer, after):
    parts = [chance.choice(OPENINGS), *before, answer.strip(), *after, chance.choice(CLOSINGS)]
    return chance.choice(["\n\n", "\n\n", "\n"]).join(filter(None, parts))


def wrapped_answers(kind: str, count: int):
    """(reply, the reader's other arguments, what the reply means), for edges, names or a choice."""
    chance = random.Random(f"{kind} 0")
    pool = ["Age", "Blood Pressure", "Diet", "Sleep", "Weight", "x_ray", "Cost, net", "pH (soil)"]
    for _ in range(count):
        names = chance.sample(pool, 6)
        pairs = chance.sample([(a, b) for a in names for b in names if a != b], 9)
        size = chance.randint(1, 3)
        if kind == "edges":
            arrow = chance.choice([" -> ", " → ", " --> "])
            written = [arrow.join(pair) for pair in pairs]
            reply = wrapped_list(chance, written[: 2 * size], written[2 * size :])
            yield reply, (names,), pairs[: 2 * size]
        elif kind == "names":
            true, false = names[1 : 1 + size], names[1 + size :]
            yield wrapped_list(chance, true, false), (names, names[0]), true
        else:
            options = {"A": " causes ".join(pairs[0]), "B": " causes ".join(pairs[0][::-1])}
            options["C"] = "Neither directly causes the other"
            letter = chance.choice("ABC")
            yield wrapped_choice(chance, letter, options), (options,), letter


def outcomes(kind: str, count: int) -> Counter[str]:
    read = {"edges": read_edges, "names": read_names, "choice": read_choice}[kind]
    answers = ((read(text, *asked), means) for text, asked, means in wrapped_answers(kind, count))
    return Counter(
        "right" if answer == means else "declined" if answer is None else "misread"
        for answer, means in answers
    )


if __name__ == "__main__":
    for each in ("choice", "names", "edges"):
        print(each, dict(outcomes(each, 2000)))
