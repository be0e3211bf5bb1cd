"""An HTTP or SOCKS5 proxy on loopback, whose every tunnel leads to one fake server."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class FakeProxy:
    def __init__(self, server, scheme="http", greeting=b"\x05\x00"):
        self.asked = []  # the host and port of each tunnel
        asked, port = self.asked, urlsplit(server.url).port

        class Handler(StreamRequestHandler):
            rbufsize = 0

            def handle(self):
                far = socket.create_connection(("127.0.0.1", port))
                with far, suppress(IndexError, OSError):  # the client may leave at any point
                    self.open_http() if scheme == "http" else self.open_socks()
                    other = {self.connection: far, far: self.connection}
                    while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                        other[ready].sendall(data)

            def open_http(self):
                asked.append(self.rfile.readline().split()[1].decode())
                while self.rfile.readline().strip():
                    pass
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")

            def open_socks(self):
                self.rfile.read(self.rfile.read(2)[1])
                self.wfile.write(greeting)
                host = self.rfile.read(self.rfile.read(5)[4]).decode()
                asked.append(f"{host}:{int.from_bytes(self.rfile.read(2))}")
                self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))

        self._server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        self.url = f"{scheme}://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
