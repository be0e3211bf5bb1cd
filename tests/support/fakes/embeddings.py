"""An /embeddings endpoint that knows a few topics."""

from tests.support.fakes.server import Response, Server

TOPICS = [("猫", "kitten", "pet"), ("咖啡", "latte", "drink"), ("跑步", "jog", "sport")]


class FakeEmbeddings(Server):
    def __init__(self):
        super().__init__()
        self.refused = None  # a request that holds this word fails
        self.instead = None  # a response for every request
        self.max_texts = 2048  # in one request
        self.padding = 0  # more dimensions

    def settings(self, name="topics", more=""):
        return f'[embedding]\nbase_url = "{self.url}/v1"\nname = "{name}"\n{more}\n'

    def texts(self):
        return [text for request in self.requests for text in request.body["input"]]

    def handle(self, request):
        texts = request.body["input"]
        if request.path != "/v1/embeddings":
            return Response(404)
        if self.instead:
            return self.instead
        if len(texts) > self.max_texts:
            return Response(400, {"error": {"code": "InvalidParameter"}})
        if self.refused and any(self.refused in text for text in texts):
            return Response(500, {"error": {"message": f"cannot embed {texts}"}})
        data = [{"index": n, "embedding": self._vector(text)} for n, text in enumerate(texts)]
        return Response(body={"data": data[::-1]})  # the index gives the order

    def _vector(self, text):
        topics = [float(any(word in text for word in topic)) for topic in TOPICS]
        return [*topics, 0.1, *[0.0] * self.padding]
