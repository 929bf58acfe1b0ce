"""Compare the editions' readers on the replies that a model really gave.

python scripts/study_readers.py cassettes/MODEL                counts
python scripts/study_readers.py cassettes/MODEL --differences  each reply that they read apart
python scripts/study_readers.py cassettes/MODEL --sample 100   random replies, to check by eye
python scripts/study_readers.py cassettes/MODEL --untagged     wordy replies without their tags
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness.llm.editions import using_edition

from harness.llm.recording.cassette import cassettes_in, read_cassette
from harness.methods.replies import read_direction, read_edges, read_names, read_order
from harness.methods.wording import ORDER_FORMAT
from harness.runs.replies.simulated_questions import AskedChoice, AskedNames, understand

FEWEST_WORDS_OUTSIDE_TAGS = 5


def distinct_replies(folder: Path) -> Iterator[tuple[str, str, str]]:
    """The first question of each conversation, its last, and what a reader is given."""
    for benchmark in sorted(folder.glob("*/")):
        for cassette in cassettes_in(benchmark):
            for each in read_cassette(cassette).values():
                call, reply = each.identity, each.reply()
                asked = [said for role, said in call.messages if role == "user"]
                text = reply.text.rpartition("\n")[0] if reply.cut_off else reply.text
                if not call.options:
                    yield asked[0], asked[-1], text


def reading(first: str, last: str, text: str, edition: int) -> tuple[str, object]:
    """The kind of question, and the answer that this edition reads."""
    listed = first.partition("Variables:\n")[2].partition("\n\n")[0]
    names = re.findall(r"^- ([^:\n]+)", listed, re.MULTILINE)
    asked = understand([last], names)
    with using_edition(edition):
        if ORDER_FORMAT in last:
            return "order", read_order(text, names)
        if isinstance(asked, AskedChoice):
            options = dict(re.findall(r"^([A-D])\. (.*)", last, re.MULTILINE))
            return "choice", read_direction(text, options, asked.options["A"][0])
        if isinstance(asked, AskedNames):
            found = read_names(text, names, asked.node, role=asked.role)
            return "names", found and sorted(found)
        edges = read_edges(text, names)
        return "edges", edges and sorted({" -> ".join(edge) for edge in edges})


def without_their_tags(replies: list[tuple[str, str, str]]) -> Counter[str]:
    """The tags are the model's own label of its answer, so they check the reading of its prose."""
    outcomes: Counter[str] = Counter()
    for first, last, text in replies:
        outside, tags = re.subn(r"(?is)<answer>.*?(?:</answer>|\Z)", "", text)
        _, tagged = reading(first, last, text, 2)
        if tags and tagged is not None and len(outside.split()) >= FEWEST_WORDS_OUTSIDE_TAGS:
            _, bare = reading(first, last, re.sub("(?i)</?answer>", "", text), 2)
            outcomes["alike" if bare == tagged else "declined" if bare is None else "misread"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--differences", action="store_true")
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--untagged", action="store_true")
    arguments = parser.parse_args()
    replies = sorted(set(distinct_replies(arguments.folder)))
    if arguments.untagged:
        print(dict(without_their_tags(replies)))
        return
    sample = set(random.Random(0).sample(replies, min(arguments.sample, len(replies))))
    counts: Counter[tuple[str, str]] = Counter()
    for reply in replies:
        (kind, old), (_, new) = reading(*reply, 1), reading(*reply, 2)
        if old == new:
            outcome = "both decline" if old is None else "read alike"
        elif old is None or new is None:
            outcome = f"only edition {1 if old is None else 2} declines"
        else:
            outcome = "read differently"
        counts[kind, outcome] += 1
        if reply in sample or (arguments.differences and old != new):
            print(f"Asked: ...{reply[1][-200:]!r}\nReply: {reply[2]!r}\n1: {old}\n2: {new}\n")
    print(f"{len(replies)} distinct replies")
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind:7}{outcome:25}{count:5}")


if __name__ == "__main__":
    main()
