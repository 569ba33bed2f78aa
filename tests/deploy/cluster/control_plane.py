"""A real etcd, API server and controller manager on loopback. There is no node, so no pod runs."""

import json
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

from tests.deploy.cluster.manifests import TOOLS

_CONTROLLERS = "deployment,replicaset,horizontalpodautoscaling,garbagecollector"


def eventually(check, seconds=60):
    """Calls `check` until its assertions hold."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.5)


class ControlPlane:
    def __init__(self, folder):
        self.folder, self.kubeconfig = folder, folder / "kubeconfig"
        self.certificate, self.key = folder / "tls.crt", folder / "tls.key"

    def kubectl(self, *arguments, stdin=None):
        command = [TOOLS / "kubectl", "--kubeconfig", self.kubeconfig, "--cache-dir", self.folder / "cache", *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=90)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def apply(self, *arguments, body=None):
        """Applies strictly: an unknown field or a Pod Security warning fails."""
        source, stdin = (["--filename", "-"], json.dumps(body)) if body else ([], None)
        self.kubectl("apply", "--validate=strict", "--warnings-as-errors", *arguments, *source, stdin=stdin)

    def get(self, kind):
        items = json.loads(self.kubectl("get", kind, "--output", "json"))["items"]
        return {each["metadata"]["name"]: each for each in items}


@contextmanager
def control_plane(folder):
    plane, token = ControlPlane(folder), secrets.token_hex()
    etcd, peer, api = _free_ports(3)
    etcd_url, peer_url = f"http://127.0.0.1:{etcd}", f"http://127.0.0.1:{peer}"
    request = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=test",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
    ]
    subprocess.run([*request, "-keyout", plane.key, "-out", plane.certificate], check=True, capture_output=True)
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    cluster = {"server": f"https://127.0.0.1:{api}", "certificate-authority": str(plane.certificate)}
    settings = {
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "qagplus"}}],
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": token}}],
    }
    plane.kubeconfig.write_text(json.dumps(settings))

    with ExitStack() as stack:

        def start(tool, **flags):
            log = stack.enter_context((folder / f"{tool}.log").open("w"))
            arguments = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
            process = subprocess.Popen([TOOLS / tool, *arguments], cwd=folder, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)

        start(
            "etcd",
            data_dir="etcd",
            listen_client_urls=etcd_url,
            advertise_client_urls=etcd_url,
            listen_peer_urls=peer_url,
            initial_advertise_peer_urls=peer_url,
            initial_cluster=f"default={peer_url}",
        )
        start(
            "kube-apiserver",
            etcd_servers=etcd_url,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            secure_port=api,
            tls_cert_file=plane.certificate,
            tls_private_key_file=plane.key,
            endpoint_reconciler_type="none",
            service_cluster_ip_range="10.96.0.0/24",
            token_auth_file="tokens.csv",
            authorization_mode="RBAC",
            service_account_issuer=cluster["server"],
            service_account_key_file=plane.key,
            service_account_signing_key_file=plane.key,
        )
        eventually(lambda: plane.kubectl("get", "--raw", "/readyz"), 120)
        start(
            "kube-controller-manager",
            kubeconfig=plane.kubeconfig,
            controllers=_CONTROLLERS,
            secure_port=0,
            leader_elect="false",
            horizontal_pod_autoscaler_sync_period="2s",
        )
        yield plane


def _free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
