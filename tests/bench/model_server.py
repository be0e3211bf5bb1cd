"""An /embeddings endpoint over sentence-transformers models. It runs in the benchmark's venv."""

from functools import cache

import torch
from transformers import AutoModel, AutoTokenizer

from tests.support.fakes.server import Response, Server


@cache
def _load(name):
    return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)


class Models(Server):
    def handle(self, request):
        tokenizer, model = _load(request.body["model"])
        torch.set_num_threads(1)
        batch = tokenizer(request.body["input"], padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            mask = batch["attention_mask"].unsqueeze(-1)
            vectors = (model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
        data = [{"index": n, "embedding": each} for n, each in enumerate(vectors.tolist())]
        return Response(body={"data": data})


if __name__ == "__main__":
    print(Models().url, flush=True)
    input()
