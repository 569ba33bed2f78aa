"""Kubernetes' own autoscaler on the manifests, watched and steered with `qagplus cluster`."""

import re

import pytest

from tests.deploy.cluster.control_plane import eventually
from tests.deploy.cluster.manifests import DEPLOY, objects

BASE = DEPLOY / "base"
AUTOSCALERS = objects(BASE, "HorizontalPodAutoscaler")
FEWEST = {name: each["spec"]["minReplicas"] for name, each in AUTOSCALERS.items()}


def bounds(plane):
    return {name: (each["spec"]["minReplicas"], each["spec"]["maxReplicas"]) for name, each in plane.get("hpa").items()}


def wait_for_replicas(plane, **changed):
    def check():
        assert {name: each["spec"]["replicas"] for name, each in plane.get("deployments").items()} == FEWEST | changed

    eventually(check)


def wait_for_row(cluster, pattern):
    def check():
        result = cluster("status")
        assert any(re.fullmatch(pattern, " ".join(line.split())) for line in result[1].splitlines()), result
        return result

    return eventually(check)


def test_a_busy_service_gains_replicas_while_the_others_stay_put(plane, load, cluster):
    plane.apply("--kustomize", BASE)
    status, _, message = wait_for_row(cluster, r"scorer 0/1 1 \d+ - not scaling: .*metrics.*")
    assert (status, message) == (1, "qagplus: No replica is ready for: gateway, generator, distractor, scorer\n")

    load.report_ready(sum(FEWEST.values()))
    for service, count in FEWEST.items():
        result = wait_for_row(cluster, rf"{service} {count}/{count} {count} \d+ cpu \d%/60% steady")
    assert result[0] == 0

    (busy,) = (pod for pod in load.cpu if pod.startswith("distractor"))
    load.cpu[busy] = plane.get("pods")[busy]["spec"]["containers"][0]["resources"]["limits"]["cpu"]
    wait_for_replicas(plane, distractor=2)
    wait_for_row(cluster, r"distractor 1/2 1 \d+ cpu 100%/60% steady")
    wait_for_replicas(plane, distractor=2)


def test_scale_changes_one_services_bounds(plane, cluster):
    plane.apply("--kustomize", BASE)
    before = bounds(plane)
    assert cluster("scale", "scorer", "--min", "3", "--max", "9")[0] == 0
    assert cluster("scale", "scorer", "--max", "5") == (0, "The scorer service now scales from 3 to 5 replicas\n", "")
    wait_for_replicas(plane, scorer=3)

    for flags in (["--min", "0"], ["--min", "6"], ["--max", "2"], ["--min", "-1", "--max", "-1"]):
        status, _, message = cluster("scale", "scorer", *flags)
        assert status == 2 and "minimum must be from 1 to the maximum" in message
    assert cluster("scale", "scorer", "--max", str(2**40))[0] != 0
    assert bounds(plane) == before | {"scorer": (3, 5)}


def test_under_keda_status_shows_the_queue_and_scale_changes_the_scaled_object(plane, load, cluster):
    plane.apply("--kustomize", DEPLOY / "overlays" / "keda")
    wait_for_row(cluster, "scorer 0/1 - - - no autoscaler")
    assert "must have one autoscaler, and has 0" in cluster("scale", "scorer", "--max", "3")[2]

    assert plane.get("hpa") == {}
    scaled = plane.get("scaledobjects")["scorer"]
    most, threshold = scaled["spec"]["maxReplicaCount"], scaled["spec"]["triggers"][0]["metadata"]["threshold"]
    load.queue = 2 * most * int(threshold)
    plane.apply(body=autoscaler_as_keda_makes_it(scaled))
    wait_for_row(cluster, rf"scorer 0/{most} 1 {most} queue {2 * int(threshold)}/{threshold} held at its maximum")

    assert cluster("scale", "scorer", "--max", "20")[0] == cluster("scale", "scorer", "--min", "15")[0] == 0
    assert plane.get("scaledobjects")["scorer"]["spec"] == scaled["spec"] | {
        "minReplicaCount": 15,
        "maxReplicaCount": 20,
    }
    assert bounds(plane) == {"keda-hpa-scorer": (1, most)}

    plane.apply(body=AUTOSCALERS["scorer"])
    wait_for_row(cluster, "scorer .* autoscalers in conflict: keda-hpa-scorer and scorer")


def autoscaler_as_keda_makes_it(scaled):
    spec, name = scaled["spec"], scaled["metadata"]["name"]
    owner = {"apiVersion": scaled["apiVersion"], "kind": "ScaledObject", "name": name, "uid": scaled["metadata"]["uid"]}
    target = {"type": "AverageValue", "averageValue": spec["triggers"][0]["metadata"]["threshold"]}
    return {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": f"keda-hpa-{name}", "ownerReferences": [owner]},
        "spec": {
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", **spec["scaleTargetRef"]},
            "minReplicas": spec["minReplicaCount"],
            "maxReplicas": spec["maxReplicaCount"],
            "metrics": [{"type": "External", "external": {"metric": {"name": "queue"}, "target": target}}],
        },
    }


def test_what_is_not_deployed_is_named(plane, cluster):
    plane.apply("--kustomize", BASE)
    plane.kubectl("delete", "deployment", "generator")
    wait_for_row(cluster, "generator 0/0 - - - not deployed")
    assert cluster("status", "-n", "default") == (2, "", "qagplus: QAG+ is not deployed in the namespace default\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"token": "', '"token": "wrong', "refused: Unauthorized"), ("certificate-authority", "unused", "TLS check")],
)
def test_bad_credentials_are_named(plane, cluster, tmp_path, old, new, cause):
    (tmp_path / "config").write_text(plane.kubeconfig.read_text().replace(old, new))
    status, _, message = cluster("status", kubeconfig=tmp_path / "config")
    assert status == 1 and cause in message
