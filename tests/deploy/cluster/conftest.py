from pathlib import Path

import pytest

from qagplus.cli import main
from tests.deploy.cluster.control_plane import control_plane
from tests.deploy.cluster.load import simulated_load


@pytest.fixture(scope="session")
def started(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("cluster")) as plane, simulated_load(plane) as load:
        plane.apply("--filename", Path(__file__).parent / "scaled-object-crd.yaml")
        plane.kubectl("wait", "--for=condition=Established", "crd/scaledobjects.keda.sh")
        yield plane, load


@pytest.fixture
def plane(started):
    """The control plane, with nothing deployed."""
    plane, load = started
    yield plane
    load.cpu, load.queue = {}, 0
    plane.kubectl("delete", "--all", "--wait=false", "scaledobjects,hpa,deployments,replicasets,pods,pdb,netpol")


@pytest.fixture
def load(started):
    return started[1]


@pytest.fixture
def cluster(plane, capsys):
    """Runs `qagplus cluster`, and returns its exit status, output and messages."""

    def run(*arguments, kubeconfig=plane.kubeconfig):
        return main(["cluster", *arguments, "--kubeconfig", str(kubeconfig)]), *capsys.readouterr()

    return run
