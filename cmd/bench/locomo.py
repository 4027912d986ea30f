"""Score Petlore's search on LoCoMo, through the HTTP API.

    petlore serve --dev --addr 127.0.0.1:8080 --data "$(mktemp -d)"
    python3 cmd/bench/locomo.py locomo10.json http://127.0.0.1:8080

Each conversation becomes a pet, and each turn a memory "speaker: text", clipped to the API's 500
characters. The score is the share of a question's evidence turns among the top 10 of
GET /pets/{id}/memories?q=, averaged over the questions of categories 1 to 4 that name any.

LoCoMo (Maharana et al., github.com/snap-research/locomo) is CC BY-NC 4.0, so it is not part of
this project: bring your own copy.
"""

import argparse
import json
import re
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import mean
from typing import Any

TOP = 10
CATEGORIES = (1, 2, 3, 4)  # the fifth asks what the conversation does not say
MAX_CONTENT = 500
BATCH = 40
REQUEST_SECONDS = 60
VECTOR_SECONDS = 900

# These share no word, so only an embedder leads from the question to the marker.
MARKER = "Zebras, giraffes, elephants, lions"
MARKER_QUESTION = "African savanna wildlife"


@dataclass(frozen=True)
class Turn:
    id: str
    content: str
    date: str


@dataclass(frozen=True)
class Question:
    text: str
    category: int
    evidence: frozenset[str]


@dataclass(frozen=True)
class Conversation:
    turns: list[Turn]
    questions: list[Question]


def read_conversation(sample: dict[str, Any]) -> Conversation:
    talk, turns = sample["conversation"], []
    for key, session in talk.items():
        if re.fullmatch(r"session_\d+", key):
            date = datetime.strptime(talk[key + "_date_time"], "%I:%M %p on %d %B, %Y").date().isoformat()
            turns += [Turn(t["dia_id"], f"{t['speaker']}: {t['text']}", date) for t in session]
    questions = [
        # A few labels put two ids in one string, or hold something that is no id.
        Question(q["question"], q["category"], frozenset(re.findall(r"D\d+:\d+", " ".join(q["evidence"]))))
        for q in sample["qa"]
        if q["category"] in CATEGORIES
    ]
    return Conversation(turns, [q for q in questions if q.evidence])


class Pet:
    """The memories of a new pet, under an owner of its own."""

    def __init__(self, url: str) -> None:
        self.url, self.token = url.rstrip("/"), ""
        self.token = self.call("POST", "/functions/login", {"code": f"dev:locomo-{uuid.uuid4()}"})["token"]
        self.call("PUT", "/me", {"consent": True, "language": "en"})
        self.path = f"/pets/{self.call('POST', '/pets', {'name': 'LoCoMo'})['id']}/memories"

    def call(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        with urllib.request.urlopen(request, timeout=REQUEST_SECONDS) as response:
            return json.load(response)

    def add(self, content: str) -> str:
        return str(self.call("POST", self.path, {"category": "events", "content": content})["id"])

    def store(self, turns: list[Turn], dated: bool) -> dict[str, str]:
        """Return the memory id of each turn. Turns with the same words may share one."""
        ids: list[str] = []
        for start in range(0, len(turns), BATCH):
            memories = [
                {"category": "events", "content": t.content[:MAX_CONTENT], "date": t.date if dated else ""}
                for t in turns[start : start + BATCH]
            ]
            ids += [m["id"] for m in self.call("POST", self.path + "/batch", {"memories": memories})["items"]]
        return {turn.id: memory for turn, memory in zip(turns, ids, strict=True)}

    def search(self, text: str) -> list[str]:
        query = urllib.parse.urlencode({"q": text, "limit": TOP})
        return [m["id"] for m in self.call("GET", f"{self.path}?{query}")["items"]]

    def wait_for_vectors(self, marker: str) -> None:
        """Reword the oldest memory. It is the last to get a vector, so once it is found all have one."""
        self.call("PUT", f"{self.path}/{marker}", {"content": MARKER})
        deadline = time.monotonic() + VECTOR_SECONDS
        while marker not in self.search(MARKER_QUESTION):
            if time.monotonic() > deadline:
                sys.exit(f"no vectors after {VECTOR_SECONDS} s: check EMBED_BASE_URL and the server's log")
            time.sleep(2)
        self.call("DELETE", f"{self.path}/{marker}")


def score(conversations: list[Conversation], url: str, dated: bool, embedder: bool) -> dict[int, list[float]]:
    shares: dict[int, list[float]] = defaultdict(list)
    for number, conversation in enumerate(conversations, 1):
        pet = Pet(url)
        marker = pet.add("Placeholder") if embedder else None
        memories = pet.store(conversation.turns, dated)
        if marker:
            pet.wait_for_vectors(marker)
        for q in conversation.questions:
            found = pet.search(q.text)
            shares[q.category].append(mean(memories.get(turn) in found for turn in q.evidence))
        print(f"{number} of {len(conversations)}", file=sys.stderr)
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, help="LoCoMo's JSON file")
    parser.add_argument("url", help="of a petlore serve --dev")
    parser.add_argument("--embedder", action="store_true", help="the server has one: wait for its vectors")
    parser.add_argument("--dated", action="store_true", help="give each turn the date of its session")
    args = parser.parse_args()
    try:
        conversations = [read_conversation(s) for s in json.loads(args.file.read_text(encoding="utf-8-sig"))]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"cannot read {args.file} as LoCoMo: {type(error).__name__}: {error}")
    if not any(c.questions for c in conversations):
        sys.exit(f"{args.file} holds no questions to score")
    try:
        shares = score(conversations, args.url, args.dated, args.embedder)
    except urllib.error.HTTPError as error:
        sys.exit(f"{args.url} answered {error.code}: {error.read().decode().strip()}")
    except (OSError, ValueError) as error:
        sys.exit(f"no answer from {args.url}: {error}")

    turns = [t for c in conversations for t in c.turns]
    print(f"{len(turns)} turns, {sum(len(t.content) > MAX_CONTENT for t in turns)} of them clipped")
    rows = {f"category {c}": shares[c] for c in sorted(shares)} | {"all": [s for c in shares.values() for s in c]}
    for name, row in rows.items():
        print(f"{name:<12} {mean(row):.3f}  ({len(row)} questions)")


if __name__ == "__main__":
    main()
