"""Serve a small multilingual embedding model on loopback, as OpenAI's POST /v1/embeddings.

    pip install -r cmd/bench/embedder-requirements.txt
    python cmd/bench/embedder.py --port 8091

It exists to measure recall with a real embedder. The model is a 12-layer BERT with mean pooling,
run here in NumPy so that the measurement needs no deep-learning framework.
"""

import argparse
import json
import math
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 128  # what the model was trained on

Matrix = NDArray[np.float32]


class Encoder:
    """Turns a text into a unit vector."""

    def __init__(self) -> None:
        self.config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_text())
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
        self.lock = Lock()  # one text already keeps the cores busy

    def embed(self, text: str) -> list[float]:
        ids = list(self.tokenizer.encode(text).ids)
        ids = ids[:-1][: MAX_TOKENS - 1] + ids[-1:]
        with self.lock:
            x = self.norm(
                "embeddings",
                self.weights["embeddings.word_embeddings.weight"][ids]
                + self.weights["embeddings.position_embeddings.weight"][: len(ids)]
                + self.weights["embeddings.token_type_embeddings.weight"][0],
            )
            for i in range(self.config["num_hidden_layers"]):
                x = self.layer(f"encoder.layer.{i}", x)
        mean = x.mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()

    def layer(self, name: str, x: Matrix) -> Matrix:
        attended = self.linear(f"{name}.attention.output.dense", self.attend(f"{name}.attention.self", x))
        x = self.norm(f"{name}.attention.output", x + attended)
        hidden = gelu(self.linear(f"{name}.intermediate.dense", x))
        return self.norm(f"{name}.output", x + self.linear(f"{name}.output.dense", hidden))

    def attend(self, name: str, x: Matrix) -> Matrix:
        query, key, value = (
            self.linear(f"{name}.{part}", x).reshape(len(x), self.config["num_attention_heads"], -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / math.sqrt(query.shape[-1])
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return (shares / shares.sum(axis=-1, keepdims=True) @ value).swapaxes(0, 1).reshape(x.shape)

    def linear(self, name: str, x: Matrix) -> Matrix:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, name: str, x: Matrix) -> Matrix:
        spread = np.sqrt(x.var(axis=-1, keepdims=True) + self.config["layer_norm_eps"])
        x = (x - x.mean(axis=-1, keepdims=True)) / spread
        return x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def gelu(x: Matrix) -> Matrix:
    """The usual tanh approximation, since NumPy has no erf."""
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


def read_texts(body: bytes) -> list[str]:
    match json.loads(body):
        case {"input": str(text)}:
            return [text]
        case {"input": list(texts)} if all(isinstance(text, str) for text in texts):
            return texts
    raise ValueError("input must be a string or a list of strings")


class Handler(BaseHTTPRequestHandler):
    encoder: Encoder

    def do_POST(self) -> None:
        if self.path != "/v1/embeddings":
            self.reply(HTTPStatus.NOT_FOUND, {"error": {"message": "only /v1/embeddings is served"}})
            return
        try:
            texts = read_texts(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except ValueError as error:
            self.reply(HTTPStatus.BAD_REQUEST, {"error": {"message": str(error)}})
            return
        data = [{"object": "embedding", "index": i, "embedding": self.encoder.embed(t)} for i, t in enumerate(texts)]
        self.reply(HTTPStatus.OK, {"object": "list", "model": MODEL, "data": data})

    def reply(self, status: HTTPStatus, body: object) -> None:
        payload = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Serve {MODEL} on loopback.")
    parser.add_argument("--port", type=int, default=8091)
    port = parser.parse_args().port
    Handler.encoder = Encoder()
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        print(f"serving {MODEL} at http://127.0.0.1:{server.server_port}/v1", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
