"""What a prompt asks for, as far as the simulated expert can tell without a language model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.editions import wording
from harness.editions.first import edition as first_wording
from harness.editions.second import edition as second_wording
from harness.editions.second.prose.masking import MASK, PADDING, Masks, masks_for
from harness.editions.third.edition import EDGES_SHOWN
from harness.editions.wording import Role
from harness.graph import Edge

_OPTION = re.compile(
    r"(?:^|(?<=[.?:;] )|(?=\())\(?([A-E])[.):] (.+?)(?= \(?[B-E][.):] |$)", re.MULTILINE
)
_PASSIVE = re.compile(r"(?:caused|affected|influenced) by|depends? on|<-")
_ASKS_FOR_A_GRAPH = re.compile(r"->|→|\b(?:edges|relations|relationships|graph)\b", re.IGNORECASE)
_OWN_WORDS: tuple[tuple[Role, str], ...] = (
    ("roots", r"\broot|\bno (?:\w+ )?(?:causes?|parents?)\b|(?:not caused|unaffected) by"),
    ("causes", rf"(?:causes?|parents?) of {MASK}|(?:causes?|affects?|influences?) {MASK}"),
    ("effects", rf"(?:by|effects? of|children of) {MASK}|{MASK} (?:\w+ )?(?:cause|affect|infl)"),
)


@dataclass(frozen=True)
class AskedChoice:
    options: Mapping[str, tuple[Edge, ...]]
    """The edges that each answer stands for. The answers are letters, or Yes and No."""


@dataclass(frozen=True)
class AskedNames:
    role: Role
    node: str | None = None


@dataclass(frozen=True)
class AskedEdges:
    causes: Sequence[str]
    effects: Sequence[str]
    graphs: int = 1


Asked = AskedChoice | AskedNames | AskedEdges


def understand(turns: Sequence[str], nodes: Sequence[str]) -> Asked:
    """What the last of the user's turns that can be understood asks for; else the whole graph."""
    masks = masks_for(tuple(nodes))
    for turn in reversed(turns):
        asked = _choice(turn, masks) or _built_in(turn, masks) or _in_own_words(turn, masks)
        if asked:
            return asked
    return AskedEdges(nodes, nodes)


def _choice(prompt: str, masks: Masks) -> AskedChoice | None:
    said = {letter: masks.hide(text) for letter, text in _OPTION.findall(prompt)}
    pairs = {letter: edge for letter, text in said.items() if (edge := _edge(text, masks))}
    if not {"A", "B"} <= pairs.keys():
        return None
    options: dict[str, tuple[Edge, ...]] = {}
    for letter, text in said.items():
        if re.search(r"(?i)\b(?:no|not|none|neither|unrelated|independent)\b", text):
            options[letter] = ()
        elif re.search(r"(?i)\b(?:both|each)\b", text):
            options[letter] = (pairs["A"], pairs["B"])
        else:
            options[letter] = (pairs[letter],) if letter in pairs else ()
    return AskedChoice(options)


def _edge(masked: str, masks: Masks) -> Edge | None:
    names = list(dict.fromkeys(masks.found(masked)))
    if len(names) != 2:
        return None
    return (names[1], names[0]) if _PASSIVE.search(masked) else (names[0], names[1])


def _built_in(prompt: str, masks: Masks) -> Asked | None:
    nodes = masks.names
    if wording.ROOTS_QUESTION in prompt:
        return AskedNames("roots")
    questions: tuple[tuple[str, Role], ...] = (
        (wording.EFFECTS_QUESTION, "effects"),
        (wording.CHAT_QUESTION, "effects"),
        (wording.CAUSES_QUESTION, "causes"),
    )
    for node in nodes:
        for question, role in questions:
            if question.format(node=node) in prompt:
                return AskedNames(role, node)
    if wording.TRIPLET_REQUEST in prompt:
        listed = re.findall(rf"^- ({MASK})", masks.hide(prompt), re.MULTILINE)
        three = masks.found("".join(listed))
        return AskedEdges(three, three)
    several = re.search(wording.GENERATE_TOGETHER.format(k=r"(\d+)"), prompt)
    block = prompt.partition(wording.ONLY_THESE_EFFECTS)[2].partition(".\n")[0]
    if several or block or "Cause -> Effect" in prompt or EDGES_SHOWN in prompt:
        effects = masks.found(masks.hide(block)) or nodes
        return AskedEdges(nodes, effects, int(several[1]) if several else 1)
    return None


def _in_own_words(prompt: str, masks: Masks) -> Asked | None:
    """A user's own question: whether one variable causes another, or about one variable."""
    lines = (line for line in masks.hide(prompt).splitlines() if not line.startswith("- "))
    sentences = [each for line in lines for each in re.split(r"(?<=[.?]) ", line)]
    for sentence in reversed(sentences):
        text = sentence.replace(PADDING, "").replace('"', "").replace("'", "")
        names = masks.found(text)
        if (edge := _edge(text, masks)) and re.search(r"(?i)\bwhether\b|\?", text):
            return AskedChoice({"Yes": (edge,), "No": ()})
        if re.search(r"(?i)\?|^(?:\w+,? )?(?:list|name|give|select|identify)\b", text):
            if not names and _ASKS_FOR_A_GRAPH.search(text):
                return AskedEdges(masks.names, masks.names)
            for role, pattern in _OWN_WORDS:
                if re.search(pattern, text, re.I) and len(set(names)) == (role != "roots"):
                    return AskedNames(role, names[0] if names else None)
    return None


def in_first_wording(prompt: str, asked: Asked, variables: int) -> str:
    """A built-in prompt as edition 1 put it, so that the expert makes the same slips in both."""
    if isinstance(asked, AskedEdges):
        form = first_wording.edges_format(variables, len(asked.effects))
        return prompt.replace(second_wording.EDGES_FORMAT, form)
    if isinstance(asked, AskedNames):
        form, first_form = second_wording.NAME_LIST_FORMAT, first_wording.NAMES_FORMAT
        gap = "\n" if "\n" in prompt.rpartition("\n\n")[2] else " "
    else:
        letters = "A or B" if len(asked.options) == 2 else "A, B or C"
        form, first_form = (
            second_wording.choice_format(letters),
            f"Answer with one letter: {letters}.",
        )
        gap = "\n\n"
    return prompt.replace(f"{form}\n\n", "") + gap + first_form if form in prompt else prompt
