"""Sentences on what was amiss with the replies that a run used."""

from collections.abc import Iterable, Mapping

from harness.chat.call import Call
from harness.chat.responses import Flaw
from harness.llm.interaction import Interaction
from harness.sentences import Sentence


def flaw_cautions(used: Iterable[Interaction]) -> list[str]:
    flawed = [each for each in used if each.flaw]
    cautions: list[str] = []
    if limits := [each.identity.max_tokens for each in flawed if each.flaw is Flaw.NO_ROOM]:
        code = "no-room-in-bank" if any(each.identity.bank for each in flawed) else "no-room"
        cautions.append(Sentence(code, count=len(limits), limit=max(limits)))
    if count := sum(each.flaw is Flaw.ONLY_THINKING for each in flawed):
        cautions.append(Sentence("only-thinking", count=count))
    if read := [each.reply().prompt_tokens for each in flawed if each.flaw is Flaw.PROMPT_CUT]:
        cautions.append(Sentence("prompt-cut", count=len(read), tokens=max(read)))
    if count := sum(each.flaw is Flaw.NO_LOGPROBS for each in flawed):
        cautions.append(Sentence("no-logprobs", count=count))
    return cautions


def setting_cautions(answered: Mapping[Call, Interaction]) -> list[str]:
    """Where a request did not carry a setting that the method stated."""
    cautions = set()
    for call, interaction in answered.items():
        sent = interaction.identity
        if call.states_temperature and sent.temperature != call.temperature:
            cautions.add(
                Sentence("other-temperature-none", asked=call.temperature)
                if sent.temperature is None
                else Sentence("other-temperature", asked=call.temperature, sent=sent.temperature)
            )
        if call.states_max_tokens and sent.max_tokens != call.max_tokens:
            cautions.add(Sentence("other-max-tokens", asked=call.max_tokens, sent=sent.max_tokens))
    return [*sorted(cautions, key=lambda each: (each.code, each))]
