"""A DNS server on loopback that stands in for a headless Service."""

import socket
import socketserver
import struct
import threading

_A_QUESTION = b"\0\1\0\1"
_FOUND, _NO_SUCH_NAME = 0x8580, 0x8583


class ToyDns(socketserver.UDPServer):
    """Gives `hosts` for every name. With none, the name does not exist, as for a Service with no ready pod."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.hosts, self.lookups = [], 0
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def target(self, port):
        return f"dns://127.0.0.1:{self.server_address[1]}/replicas.test:{port}"

    def finish_request(self, request, sender):
        self.lookups += 1
        query, connection = request
        question, hosts = query[12 : query.index(0, 12) + 5], self.hosts
        # Each record points back at the question's name, and may be cached for no time.
        head = b"\xc0\x0c" + _A_QUESTION + struct.pack("!IH", 0, 4)
        records = [head + socket.inet_aton(host) for host in hosts if question.endswith(_A_QUESTION)]
        header = query[:2] + struct.pack("!5H", _FOUND if hosts else _NO_SUCH_NAME, 1, len(records), 0, 0)
        connection.sendto(header + question + b"".join(records), sender)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
