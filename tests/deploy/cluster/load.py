"""Stands in for what an autoscaler reads: the kubelet's word on pods, and the two metrics APIs."""

import json
import ssl
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.deploy.cluster.control_plane import eventually

_LONG_AGO = "2020-01-01T00:00:00Z"
_GROUPS = {"metrics.k8s.io": "pods", "external.metrics.k8s.io": "queue"}


class Load:
    def __init__(self, plane):
        self._plane = plane
        self.cpu = {}
        """CPU in use, by pod name."""
        self.queue = 0

    def report_ready(self, replicas):
        """Waits for that many pods, and marks them ready and idle."""

        def created():
            pods = self._plane.get("pods")
            assert len(pods) == replicas
            return pods

        ready = {"type": "Ready", "status": "True", "lastTransitionTime": _LONG_AGO}
        change = json.dumps({"status": {"phase": "Running", "startTime": _LONG_AGO, "conditions": [ready]}})
        self.cpu = dict.fromkeys(eventually(created), "10m")
        self._plane.kubectl("patch", "pods", *self.cpu, "--subresource=status", "--type=merge", "--patch", change)

    def answer(self, path):
        _, _, group, version, *rest = path.partition("?")[0].split("/")
        api = f"{group}/{version}"
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        if not rest:
            resource = {"name": _GROUPS[group], "namespaced": True, "kind": "Metrics", "verbs": ["get"]}
            return {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": api, "resources": [resource]}
        if rest[-1] == "queue":
            items = [{"metricName": "queue", "timestamp": now, "value": str(self.queue)}]
            return {"kind": "ExternalMetricValueList", "apiVersion": api, "items": items}
        items = [
            {
                "metadata": {"name": pod},
                "timestamp": now,
                "window": "15s",
                "containers": [{"name": "server", "usage": {"cpu": cpu}}],
            }
            for pod, cpu in self.cpu.items()
            if f"component%3D{pod.partition('-')[0]}" in path
        ]
        return {"kind": "PodMetricsList", "apiVersion": api, "items": items}


@contextmanager
def simulated_load(plane):
    load = Load(plane)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/apis/"):
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(load.answer(self.path)).encode())

        def log_message(self, *_):
            pass

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(plane.certificate, plane.key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        plane.kubectl("create", "service", "externalname", "metrics", "--external-name=localhost", "-n", "default")
        for group in _GROUPS:
            spec = {
                "group": group,
                "version": "v1beta1",
                "groupPriorityMinimum": 100,
                "versionPriority": 100,
                "insecureSkipTLSVerify": True,
                "service": {"namespace": "default", "name": "metrics", "port": server.server_port},
            }
            head = {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService"}
            plane.apply(body=head | {"metadata": {"name": f"v1beta1.{group}"}, "spec": spec})
            plane.kubectl("wait", "--for=condition=Available", f"apiservice/v1beta1.{group}")
        yield load
        server.shutdown()
