"""A loopback service whose simulated replies hold drafts, asides, thinking and other noise."""

import json
import random
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHOICES = [
    "{0}",
    "{0}\n\nOption {1} is implausible.",
    "Option {1} cannot be. So the likeliest statement is **{0}**.",
    "[THINK]{1}[/THINK]\nThe answer is {0}.",
    "It could be either.",
]
NAMES = [
    "{0}, {1}",
    "{0}\n\n{2} is affected only indirectly.",
    "- {2}: No\n- {0}: Yes",
    "<think>{2}?</think>{0} and {1}",
    "**none**\n\n{2} is only correlated.",
]
EDGES = [
    "Removed edges:\n- {3} -> {0} (impossible)\n\nImproved graph:\n1. {0} -> {1}\n2. {1} -> {2}",
    "Draft:\n1. {0} -> {3}\n\nWait, no.\n\nFinal answer:\n1. {0} -> {1}\n2. {2} -> {3}\nEND",
    "[THINK]\n{2} -> {0}\n[/THINK]\n1. {0} -> {1}\n2. {1} -> {3}\n3. ~~{3} -> {2}~~",
    '{{"edges": [["{0}", "{1}"], ["{2}", "{1}"]], "removed": [["{3}", "{0}"]]}}',
    "1. {0} -> {1}\n2. {0} -> {2}\n3. {2} -> {3}",
]
ORDERS = [
    "{}",
    "Root causes come first.\n\nFinal order: {}",
    "<think>Which is first?</think>{}",
]
WRAPPERS = [
    "{}",
    "{}",
    "<answer>{}</answer>",
    "Reasoning: some of these are only correlated.\n<answer>\n{}\n</answer>\nI hope this helps.",
    "<thought>Let me see.</thought>{}",
]
FINISHES = ["stop"] * 8 + ["length", "model_length"]
# The last of these phrases in a conversation tells what kind of answer is wanted.
KINDS = {
    "one letter": "letter",
    "names only": "names",
    "names, separated by commas": "names",
    "name once": "order",
    "Number the graphs": "graphs",
    "Yes or No": "yes",
    "as JSON": "json",
}


def wordy_reply(prompt, chance):
    listing = re.search(r"Variables:\n((?:- .*\n?)+)", prompt)[1]
    names = re.findall(r"^- ([^:\n]+)", listing, re.MULTILINE)
    phrase = max(KINDS, key=prompt.rfind)

    def filled(styles):
        return chance.choice(styles).format(*chance.sample(names, len(names)) * 2)

    match KINDS[phrase] if phrase in prompt else "edges":
        case "yes":
            return chance.choice(["Yes", "No"])
        case "json":
            cause, effect = chance.sample(names, 2)
            return json.dumps({"edges": [{"cause": cause, "effect": effect}]})
        case "graphs":
            return "\n\n".join(f"Graph {n}:\n<answer>{filled(EDGES[2:])}</answer>" for n in "123")
        case "letter":
            text = chance.choice(CHOICES).format(*chance.sample("AB", 2))
        case "order":
            text = chance.choice(ORDERS).format(", ".join(chance.sample(names, len(names))))
        case kind:
            text = filled(NAMES if kind == "names" else EDGES)
    return chance.choice(WRAPPERS).format(text)


def _chances(text, chance):
    """Log-probabilities for a reply of one token, and its rival's."""
    rival = {"A": "B", "B": "A", "Yes": "No", "No": "Yes"}[text]
    tokens = [
        {"token": text, "logprob": -round(chance.uniform(0, 0.6), 3)},
        {"token": rival, "logprob": -round(chance.uniform(1, 6), 3)},
    ]
    return {"content": [{**tokens[0], "top_logprobs": tokens}]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        chance = self.server.chance
        prompt = "\n\n".join(message["content"] for message in request["messages"])
        text = self.server.reply(prompt, chance)
        choice = {"finish_reason": chance.choice(self.server.finishes)}
        if request.get("logprobs") and chance.random() < 0.8:
            text = text if text in ("Yes", "No") else chance.choice("AB")
            choice["logprobs"] = _chances(text, chance)
        choice["message"] = {"role": "assistant", "content": text}
        counted = self.server.prompt_tokens or len(prompt) // 4
        usage = {"prompt_tokens": counted, "completion_tokens": 9}
        body = json.dumps({"model": request["model"], "choices": [choice], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(reply=wordy_reply, finishes=FINISHES, prompt_tokens=None):
    """Gives the service's address. Few `prompt_tokens` make it seem to truncate prompts."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.chance, server.reply = random.Random(0), reply
        server.finishes, server.prompt_tokens = finishes, prompt_tokens
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
