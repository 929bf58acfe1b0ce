"""JSON schemas that keep within OpenAI's limits for strict ones, as other servers' do too."""

from collections.abc import Mapping, Sequence

from harness.chat.call import DESCRIBED_SCHEMA, Json

Schema = Mapping[str, Json]

# OpenAI allows 1,000 values in a schema's enums, and 15,000 characters in a long one. An edge
# lists the names twice.
_MOST_NAMES, _MOST_CHARACTERS = 500, 15_000
TEXT: Schema = {"type": "string"}


def one_of(values: Sequence[str]) -> Schema:
    """Any text, where a service would refuse the values. The reader then checks them."""
    whole = "".join(values)
    fits = 0 < len(values) <= _MOST_NAMES and len(whole) <= _MOST_CHARACTERS
    needs_escapes = '"' in whole or "\\" in whole or not whole.isprintable()
    return {**TEXT, "enum": list(values)} if fits and not needs_escapes else TEXT


def list_of(items: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": least, "maxItems": max(least, most)}


def record(**fields: Schema) -> Schema:
    closed: Schema = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def response_format(schema: Schema) -> Json:
    described: Json = {"name": DESCRIBED_SCHEMA, "strict": True, "schema": schema}
    return {"type": "json_schema", "json_schema": described}
