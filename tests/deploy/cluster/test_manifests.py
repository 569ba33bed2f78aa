"""The manifests against the code. An API server accepts a selector, port or target that matches nothing."""

import json
import os
import re
import subprocess
from dataclasses import fields
from importlib.metadata import version
from unittest import mock

import pytest

from qagplus.settings import LIVENESS, MODEL_SERVICES, PORTS, ServerSettings, variable
from qagplus_serving.metrics import QUEUE_DEPTH
from tests.deploy.cluster.manifests import DEPLOY, TOOLS, VARIANTS, container, objects, pods

every_variant = pytest.mark.parametrize("folder", VARIANTS, ids=lambda folder: folder.name)


def loaded(environment):
    assert set(environment) <= {variable(setting.name) for setting in fields(ServerSettings)}
    with mock.patch.dict(os.environ, environment, clear=True):
        return ServerSettings.load()


def settings_of(pod):
    return loaded({each["name"]: each.get("value", "from a Secret") for each in container(pod)["env"]})


def ports_of(pod):
    return {each["name"]: each["containerPort"] for each in container(pod)["ports"]}


def selected(folder, labels):
    return [name for name, pod in pods(folder).items() if labels.items() <= pod["metadata"]["labels"].items()]


def assert_finds_the_models(settings):
    for service in MODEL_SERVICES:
        assert getattr(settings, f"{service}_address") == f"dns:///{service}:{PORTS[service]}"


@every_variant
def test_each_pod_runs_its_own_image_on_the_ports_that_it_declares(folder):
    assert set(pods(folder)) == set(PORTS)
    for name, pod in pods(folder).items():
        settings, server = settings_of(pod), container(pod)
        assert server["command"] == ["qagplus", "serve", name]
        assert server["image"].endswith(f"/qagplus-{name}:{version('qagplus')}{'-cuda' * (settings.device == 'cuda')}")
        assert ("nvidia.com/gpu" in server["resources"]["limits"]) == (settings.device == "cuda")
        listening = {
            "grpc": settings.port or PORTS[name],
            "metrics": settings.metrics_port,
            "probes": settings.probe_port,
        }
        assert ports_of(pod) == listening | ({"http": settings.http_port} if name == "gateway" else {})
        assert pod["metadata"]["annotations"]["prometheus.io/port"] == str(settings.metrics_port)
        assert settings.host == "0.0.0.0"
        assert pod["spec"]["enableServiceLinks"] is False and server["securityContext"]["readOnlyRootFilesystem"]


@every_variant
def test_probes_and_shutdown_match_the_server(folder):
    for pod in pods(folder).values():
        settings, server = settings_of(pod), container(pod)
        assert server["startupProbe"]["grpc"] == server["readinessProbe"]["grpc"] == {"port": settings.probe_port}
        assert server["livenessProbe"]["grpc"] == {"port": settings.probe_port, "service": LIVENESS}
        sleep = server["lifecycle"]["preStop"]["sleep"]["seconds"]
        assert pod["spec"]["terminationGracePeriodSeconds"] > sleep + settings.drain_seconds


@every_variant
def test_each_service_and_budget_selects_its_own_pods_alone(folder):
    assert_finds_the_models(settings_of(pods(folder)["gateway"]))
    for name, pod in pods(folder).items():
        service, budget = objects(folder, "Service")[name]["spec"], objects(folder, "PodDisruptionBudget")[name]["spec"]
        assert selected(folder, service["selector"]) == selected(folder, budget["selector"]["matchLabels"]) == [name]
        assert service["clusterIP"] == "None"
        served = {port: number for port, number in ports_of(pod).items() if port in ("grpc", "http")}
        assert {each["name"]: each["port"] for each in service["ports"]} == served


@every_variant
def test_each_deployment_has_exactly_one_autoscaler(folder):
    autoscalers = [*objects(folder, "HorizontalPodAutoscaler").items(), *objects(folder, "ScaledObject").items()]
    aims = [(name, each["spec"]["scaleTargetRef"]["name"]) for name, each in autoscalers]
    assert sorted(aims) == [(name, name) for name in sorted(PORTS)]
    assert not any("replicas" in each["spec"] for each in objects(folder, "Deployment").values())


def test_keda_reads_each_services_own_queue():
    (metric,) = QUEUE_DEPTH.describe()
    scaled = objects(DEPLOY / "overlays" / "keda", "ScaledObject")
    for name in PORTS:
        (trigger,) = scaled[name]["spec"]["triggers"]
        query = re.fullmatch(r'sum\((\w+)\{namespace="(\w+)", pod=~"(\w+)-\.\*"\}\)', trigger["metadata"]["query"])
        assert query.groups() == (metric.name, scaled[name]["metadata"]["namespace"], name)
        assert scaled[name]["spec"]["minReplicaCount"] >= 1 and trigger["metadata"]["ignoreNullValues"] == "false"


@every_variant
def test_network_policies_allow_these_flows_and_no_others(folder):
    ingress, egress, closed = set(), set(), set()
    for policy in (each["spec"] for each in objects(folder, "NetworkPolicy").values()):
        for name in selected(folder, policy["podSelector"]["matchLabels"]):
            closed |= {(name, direction) for direction in policy["policyTypes"]}
            for rule in policy.get("ingress", []):
                numbers = [ports_of(pods(folder)[name])[each["port"]] for each in rule["ports"]]
                ingress |= {(peer, name, number) for peer in peers(folder, rule.get("from")) for number in numbers}
            for rule in policy.get("egress", []):
                egress |= {
                    (name, peer, each["port"]) for peer in peers(folder, rule.get("to")) for each in rule["ports"]
                }

    settings = settings_of(pods(folder)["gateway"])
    calls = {("gateway", service, PORTS[service]) for service in MODEL_SERVICES}
    clients = {("qagplus/client", "gateway", port) for port in (PORTS["gateway"], settings.http_port)}
    assert closed == {(name, direction) for name in PORTS for direction in ("Ingress", "Egress")}
    assert ingress == calls | clients | {("qagplus/monitoring", name, settings.metrics_port) for name in PORTS}
    assert calls <= egress
    assert {flow for flow in egress if flow[0] != "gateway" or flow[1] not in MODEL_SERVICES} == {
        ("gateway", "any", 53)
    }


def peers(folder, listed):
    """Services by name, and namespaces by label."""
    if not listed:
        return ["any"]
    (peer,) = listed
    ((kind, selector),) = peer.items()
    return selected(folder, selector["matchLabels"]) if kind == "podSelector" else list(selector["matchLabels"])


def test_compose_runs_the_same_images_and_publishes_only_the_gateway_on_loopback():
    command = [TOOLS / "docker-compose", "--file", DEPLOY / "compose.yaml", "config", "--format", "json"]
    services = json.loads(subprocess.check_output(command, env={}))["services"]
    assert {name: each["image"] for name, each in services.items()} == {
        name: container(pod)["image"] for name, pod in pods(DEPLOY / "base").items()
    }
    settings = loaded(services["gateway"]["environment"])
    assert_finds_the_models(settings)
    published = {(name, port["host_ip"], port["target"]) for name in PORTS for port in services[name].get("ports", [])}
    assert published == {("gateway", "127.0.0.1", port) for port in (PORTS["gateway"], settings.http_port)}
    for each in services.values():
        assert loaded(each["environment"]).host == "0.0.0.0" and each["read_only"]
