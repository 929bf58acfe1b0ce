"""A loopback stand-in for an OpenAI-compatible service. Its replies are simulated."""

import json
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness.data import load_benchmark
from harness.graph import Graph
from harness.llm import Call
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.runs.replies.expert import SimulatedExpert

MODEL = "simulated-for-tests"
DROP = object()
"""In place of a response: close the connection without one."""
TRICKLE = object()
"""In place of a response: send its head, and then spaces for as long as the client listens."""


@cache
def _experts():
    benchmarks = map(load_benchmark, PAPER_BENCHMARKS)
    return [SimulatedExpert(each.graph, "simulated-expert[accuracy=0.8]") for each in benchmarks]


def _expert_on(prompt):
    fitting = (e for e in _experts() if all(f"\n- {node}" in prompt for node in e.belief.nodes))
    return next(fitting, None)


def simulated_response(request):
    prompt = request["messages"][-1]["content"]
    if " a direct cause of " not in prompt.rpartition("\n")[2] or "logprobs" not in request:
        return completion(simulated_reply(prompt, request.get("response_format")))
    reply = (_expert_on(prompt) or _experts()[0]).complete(Call(prompt, bank=True))
    return completion(reply.text, "length", logprobs=reply.logprobs)


def simulated_reply(prompt, form=None):
    """It depends on the prompt alone, so the order of calls cannot change a run."""
    if expert := _expert_on(prompt):
        return expert.complete(Call(prompt, options={"response_format": form})).text
    names = [line[2:].partition(":")[0] for line in prompt.splitlines() if line.startswith("- ")]
    if form and len(names) > 1:
        expert = SimulatedExpert(Graph(names, [names[:2]]), "simulated-expert[accuracy=1,noise=0]")
        return expert.complete(Call(prompt, options={"response_format": form})).text
    return f"1. {names[0]} -> {names[1]}\nEND" if len(names) > 1 else "none"


def completion(text, finish="stop", model=MODEL, usage=True, logprobs=(), **message):
    """`logprobs` has a {token: log-probability} mapping for each token, the chosen one first."""
    body = {
        "id": "chatcmpl-test",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [
            {
                "index": 0,
                "finish_reason": finish,
                "message": {"role": "assistant", "content": text, **message},
            }
        ],
    }
    if logprobs:
        body["choices"][0]["logprobs"] = {"content": [_token(each) for each in logprobs]}
    if isinstance(usage, dict):
        body["usage"] = usage
    elif usage:
        body["usage"] = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return 200, body, {}


def _token(chances):
    rivals = [{"token": token, "logprob": value} for token, value in chances.items()]
    return {**rivals[0], "top_logprobs": rivals}


def error(status, message, headers=None, **fields):
    return status, {"error": {"message": message, **fields}}, headers or {}


class Server(ThreadingHTTPServer):
    """`respond(request)` may return a response or a stand-in for one. None simulates a reply."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, latency=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.latency = latency
        self.respond = lambda request: None
        self.requests, self.headers = [], []
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    def __enter__(self):
        _experts()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # Clients are killed on purpose.

    def script(self, *responses):
        """Give these responses first, and simulated replies after them."""
        waiting = list(responses)
        self.respond = lambda request: waiting.pop(0) if waiting else None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        with server.lock:
            server.requests.append(request)
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        due = time.monotonic() + server.latency
        response = server.respond(request) or simulated_response(request)
        time.sleep(max(0, due - time.monotonic()))
        with server.lock:
            server.in_flight -= 1
        if response is DROP:
            self.close_connection = True
            return
        if response is TRICKLE:
            self.send_response(200)
            self.end_headers()
            while True:
                self.wfile.write(b" ")
                time.sleep(0.02)
        status, body, headers = response
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {
            "content-type": "application/json",
            "content-length": len(content),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
