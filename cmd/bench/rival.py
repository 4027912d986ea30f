"""mem0's side of the benchmark: reads a JSON list of Tasks, and prints each one's Searches.

mem0 runs on its local defaults, embedded Qdrant and SQLite, with both models pointed at the
benchmark's server.
"""

import json
import sys
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mem0 import Memory

USER = "bench"
DIMENSIONS = 384


@dataclass
class Task:
    folder: str
    model_url: str
    keywords: bool = False  # add BM25, which is an optional extra of mem0
    facts: list[str] = field(default_factory=list)  # stored as they are
    conversation: list[dict[str, str]] = field(default_factory=list)  # extracted in one call
    questions: list[str] = field(default_factory=list)
    top_k: int = 20  # mem0's default
    answer: bool = False  # put each question to the chat model, with what was found


@dataclass
class Search:
    nanoseconds: int  # the embedder's call apart
    found: list[str]


class Rival:
    def __init__(self, task: Task) -> None:
        folder = Path(task.folder)
        folder.mkdir(exist_ok=True)
        server = {"model": "bench", "api_key": "none", "openai_base_url": task.model_url}
        qdrant = {"path": str(folder / "qdrant"), "embedding_model_dims": DIMENSIONS}
        self.memory = Memory.from_config(
            {
                "llm": {"provider": "openai", "config": server},
                "embedder": {"provider": "openai", "config": server},
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "history_db_path": str(folder / "history.db"),
            }
        )
        # False is what mem0 itself sets when the extra is not installed.
        self.memory.vector_store._bm25_encoder = task.keywords and keyword_encoder(folder)
        self.embedding_time = 0
        self.embed = self.memory.embedding_model.embed
        self.memory.embedding_model.embed = self.timed_embed

    def timed_embed(self, text: str, action: str | None = None) -> list[float]:
        start = time.perf_counter_ns()
        vector = self.embed(text, action)
        self.embedding_time += time.perf_counter_ns() - start
        return vector

    def search(self, question: str, top_k: int) -> Search:
        self.embedding_time = 0
        start = time.perf_counter_ns()
        hits = self.memory.search(question, filters={"user_id": USER}, top_k=top_k, threshold=0)
        took = time.perf_counter_ns() - start - self.embedding_time
        return Search(took, [hit["memory"] for hit in hits["results"]])

    def answer(self, question: str, found: list[str]) -> None:
        messages = [{"role": "system", "content": "\n".join(found)}, {"role": "user", "content": question}]
        self.memory.llm.generate_response(messages)


def keyword_encoder(folder: Path) -> object:
    """mem0's BM25 encoder, without the list of stop words that it would download."""
    from fastembed import SparseTextEmbedding  # only one of the two environments has it

    return SparseTextEmbedding("Qdrant/bm25", specific_model_path=str(folder))


def run(task: Task) -> list[Search]:
    rival = Rival(task)
    for fact in task.facts:
        rival.memory.add(fact, user_id=USER, infer=False)
    if task.conversation:
        rival.memory.add(task.conversation, user_id=USER)
    searches = [rival.search(question, task.top_k) for question in task.questions]
    if task.answer:
        for question, search in zip(task.questions, searches, strict=True):
            rival.answer(question, search.found)
    return searches


if __name__ == "__main__":
    results = [[asdict(search) for search in run(Task(**task))] for task in json.load(sys.stdin)]
    print(json.dumps(results), flush=True)
