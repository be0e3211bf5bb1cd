"""mem0 as a store of raw turns, in the benchmark's venv: a conversation in, its searches out."""

import json
import sys
import tempfile
import time

import spacy
from fastembed import SparseTextEmbedding, TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory

MINILM = "Xenova/all-MiniLM-L6-v2"


def _memory(folder):
    store = {"path": f"{folder}/qdrant", "embedding_model_dims": 384}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": MINILM}},
            "vector_store": {"provider": "qdrant", "config": store},
            "llm": {"provider": "openai", "config": {"api_key": "never used"}},
            "history_db_path": f"{folder}/history.db",
        }
    )
    # Left to itself, mem0 goes on without BM25 if it cannot download a list of stop words.
    memory.vector_store._bm25_encoder = SparseTextEmbedding(
        "Qdrant/bm25", specific_model_path=folder, stopwords=spacy.blank("en").Defaults.stop_words
    )
    return memory


def main():
    TextEmbedding.add_custom_model(MINILM, PoolingType.MEAN, True, ModelSource(hf=MINILM), dim=384)
    given, searches = json.load(sys.stdin), []
    with tempfile.TemporaryDirectory() as folder:
        memory = _memory(folder)
        for message in given["messages"]:
            said = [{"role": "user", "content": f"{message['speaker']}: {message['text']}"}]
            memory.add(said, user_id="owner", metadata={"turn": message["id"]}, infer=False)
        for query in given["queries"]:
            started = time.perf_counter()
            found = memory.search(query, top_k=10, filters={"user_id": "owner"})["results"]
            seconds = time.perf_counter() - started
            searches.append([seconds, [each["metadata"]["turn"] for each in found]])
        memory.vector_store.client.close()
    json.dump(searches, sys.stdout)


if __name__ == "__main__":
    main()
