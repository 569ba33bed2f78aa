"""The manifests against a real API server."""

import copy

import pytest

from qagplus.settings import PORTS
from tests.deploy.cluster.control_plane import eventually
from tests.deploy.cluster.manifests import DEPLOY, VARIANTS, container, objects


@pytest.mark.parametrize("folder", VARIANTS, ids=lambda folder: folder.name)
def test_applies_strictly_and_every_pod_is_admitted(plane, folder):
    plane.apply("--kustomize", folder)
    wanted = {container(each["spec"]["template"])["image"] for each in objects(folder, "Deployment").values()}
    assert len(wanted) == len(PORTS)

    def admitted():
        assert wanted <= {container(pod)["image"] for pod in plane.get("pods").values()}

    eventually(admitted)


def test_the_namespace_objects_to_a_pod_that_may_run_as_root(plane):
    plane.apply("--filename", DEPLOY / "base" / "namespace.yaml")
    deployment = copy.deepcopy(objects(DEPLOY / "base", "Deployment")["scorer"])
    del deployment["spec"]["template"]["spec"]["securityContext"]["runAsNonRoot"]
    with pytest.raises(AssertionError, match='would violate PodSecurity "restricted'):
        plane.apply("--dry-run=server", body=deployment)


def test_a_misspelt_keda_field_is_refused(plane):
    plane.apply("--filename", DEPLOY / "base" / "namespace.yaml")
    scaled = copy.deepcopy(objects(DEPLOY / "overlays" / "keda", "ScaledObject")["scorer"])
    scaled["spec"]["maxReplicas"] = 3
    with pytest.raises(AssertionError, match="unknown field"):
        plane.apply(body=scaled)
