"""Sentences on what was amiss with the replies that a run used."""

from collections.abc import Iterable, Mapping

from harness.chat.call import Call
from harness.chat.responses import Flaw
from harness.llm.interaction import Interaction

_BANK_WITHOUT_THINKING = (
    " A bank needs the first token, so better turn thinking off under a new --as name; for GPT-6, "
    "that is --option reasoning_effort=none."
)


def flaw_cautions(used: Iterable[Interaction]) -> list[str]:
    flawed = [each for each in used if each.flaw]
    cautions = []
    if limits := [each.identity.max_tokens for each in flawed if each.flaw is Flaw.NO_ROOM]:
        cautions.append(
            f"In {_replies(len(limits))} the model spent its limit of {max(limits):,} tokens "
            "before it began to answer, as one that thinks first may; run the command again with "
            "a larger --max-tokens."
            + _BANK_WITHOUT_THINKING
            * any(each.identity.bank for each in flawed)
        )
    if count := sum(each.flaw is Flaw.ONLY_THINKING for each in flawed):
        cautions.append(
            f"In {_replies(count)} the model gave only thinking (reasoning_content, or text in "
            "thinking tags), which is never read as an answer; check the server's reasoning "
            "parser, or turn thinking off with --option under a new --as name."
        )
    if read := [each.reply().prompt_tokens for each in flawed if each.flaw is Flaw.PROMPT_CUT]:
        cautions.append(
            f"For {_replies(len(read))} the server truncated the prompt, of which it read at most "
            f"{max(read):,} tokens; serve the model with a longer context (in Ollama, "
            "OLLAMA_CONTEXT_LENGTH), run `harness prune --refusals --delete`, and record again."
        )
    if count := sum(each.flaw is Flaw.NO_LOGPROBS for each in flawed):
        cautions.append(
            f"For {_replies(count)} the server gave no log-probabilities, so only the words "
            "count. A model that reasons may give them once that is off, as GPT-6 does with "
            "--option reasoning_effort=none under a new --as name."
        )
    return cautions


def setting_cautions(answered: Mapping[Call, Interaction]) -> list[str]:
    """Where a request did not carry a setting that the method stated."""
    cautions = set()
    for call, interaction in answered.items():
        sent = interaction.identity
        if call.states_temperature and sent.temperature != call.temperature:
            used = "none" if sent.temperature is None else f"{sent.temperature:g}"
            cautions.add(
                f"The method asks for temperature {call.temperature:g}, but this recording sends "
                f"{used}."
            )
        if call.states_max_tokens and sent.max_tokens != call.max_tokens:
            cautions.add(
                f"The method asks for max_tokens {call.max_tokens:,}, but this recording sent "
                f"{sent.max_tokens:,}."
            )
    return sorted(cautions)


def _replies(count: int) -> str:
    return f"{count:,} {'reply' if count == 1 else 'replies'}"
