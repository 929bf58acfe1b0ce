"""The simulated expert, answering in the form that a call's options demand.

A schema, a tool or log-probabilities are filled in so that the code which reads them runs. Only
the names in them come from the expert's belief; a yes or a number is drawn at random.
"""

from __future__ import annotations

import json
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, cycle
from typing import Any

from harness.llm.call import Call, Reply, ToolCall
from harness.runs.replies.expert import CHARACTERS_A_TOKEN, SimulatedExpert

_SHORT_ANSWERS = ("Yes", "No", "A", "B", "C")
_DEEPEST = 8


class StandIn(SimulatedExpert):
    def complete(self, call: Call) -> Reply:
        reply = super().complete(call)
        options: Mapping[str, Any] = call.options
        chance = random.Random(f"{call.sample} {call.attempt} {call.prompt}")
        edges = self.belief.edges or [self.belief.nodes[:2]]
        filler = _SchemaFiller(cycle(chain(*edges)), len(edges), chance)
        form = options.get("response_format") or {}
        wants_tool = options.get("tools") and options.get("tool_choice") != "none"
        if wants_tool and call.messages[-1]["role"] != "tool":
            return replace(reply, text="", cut_off=False, tool_calls=[_tool_call(options, filler)])
        if form.get("type") in ("json_schema", "json_object"):
            schema = form.get("json_schema", form).get("schema")
            text = json.dumps(filler.fill(schema, schema) if schema else {"edges": edges})
            tokens = math.ceil(len(text) / CHARACTERS_A_TOKEN)
            reply = replace(reply, text=text, cut_off=False, completion_tokens=tokens)
        if options.get("logprobs") and not reply.logprobs:
            reply = _with_logprobs(reply, chance)
        return reply


def _tool_call(options: Mapping[str, Any], filler: _SchemaFiller) -> ToolCall:
    tools = [tool.get("function", {}) for tool in options["tools"]]
    choice = options.get("tool_choice")
    wanted = choice.get("function", {}).get("name") if isinstance(choice, dict) else None
    tool = next((each for each in tools if each.get("name") == wanted), tools[0])
    schema = tool.get("parameters") or {"type": "object"}
    arguments = json.dumps(filler.fill(schema, schema))
    return {
        "id": "simulated",
        "type": "function",
        "function": {"name": str(tool.get("name")), "arguments": arguments},
    }


def _with_logprobs(reply: Reply, chance: random.Random) -> Reply:
    """A reply that was cut to a token or two gives way to one of the usual short answers."""
    words = [] if reply.cut_off else reply.text.split()
    first, *rest = words or [chance.choice(_SHORT_ANSWERS[:2])]
    rivals = {each: math.log(0.04) for each in _SHORT_ANSWERS if each != first}
    logprobs = [{first: math.log(0.8), **rivals}, *({f" {word}": 0.0} for word in rest)]
    return replace(reply, text=reply.text if words else first, cut_off=False, logprobs=logprobs)


class _SchemaFiller:
    """Strings are a cause, its effect, the next cause and so on, so that pairs are edges."""

    def __init__(self, names: Iterator[str], count: int, chance: random.Random) -> None:
        self._names, self._count, self._chance = names, count, chance

    def fill(self, schema: Any, root: Any, depth: int = 0, in_list: bool = False) -> Any:
        if not isinstance(schema, dict) or depth > _DEEPEST:
            return None
        if isinstance(reference := schema.get("$ref"), str):
            schema = root
            for part in reference.split("/")[1:]:
                schema = schema.get(part, {})
            return self.fill(schema, root, depth + 1, in_list)
        if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            return self.fill(options[0], root, depth + 1, in_list)
        kind = schema.get("type", "object" if "properties" in schema else "string")
        kind = kind[0] if isinstance(kind, list) else kind
        if kind == "object":
            fields = schema.get("properties", {}).items()
            return {name: self.fill(each, root, depth + 1, in_list) for name, each in fields}
        if kind == "array":
            wanted = max(2 if in_list else self._count, schema.get("minItems", 0))
            count = min(wanted, schema.get("maxItems", wanted))
            items = schema.get("prefixItems") or [schema.get("items", {})] * count
            return [self.fill(each, root, depth + 1, in_list=True) for each in items]
        return self._plain(schema, kind)

    def _plain(self, schema: Mapping[str, Any], kind: str) -> Any:
        allowed = [schema["const"]] if "const" in schema else schema.get("enum")
        if kind == "string":
            name = next(self._names)
            if not allowed or name in allowed:
                return name
        if allowed:
            return self._chance.choice(allowed)
        low = schema.get("minimum", 0)
        number = self._chance.uniform(low, schema.get("maximum", low + 1))
        values = {"boolean": number > 0.5, "integer": round(number), "number": round(number, 2)}
        return values.get(kind)
