"""Reads and changes how the services scale on Kubernetes. Needs the `cluster` extra."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from qagplus.errors import InvalidInputError, QagError, UnavailableError
from qagplus.settings import PORTS

try:
    from kubernetes import client, config
    from kubernetes.utils import parse_quantity
    from urllib3.exceptions import HTTPError, SSLError
except ImportError as error:
    raise QagError("This needs the Kubernetes client. In the QAG+ folder, run: pip install '.[cluster]'") from error

Resource = dict[str, Any]
_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class ServiceStatus:
    service: str
    state: str
    ready: int = 0
    replicas: int = 0
    bounds: tuple[int, int] | None = None
    load: str = ""
    """What the autoscaler measures, over its target."""


class Cluster:
    def __init__(self, namespace: str, kubeconfig: str | None = None, context: str | None = None) -> None:
        settings = client.Configuration(retries=0)
        try:
            config.load_kube_config(kubeconfig, context, settings)
        except config.ConfigException as error:
            raise InvalidInputError(f"Cannot use the kubeconfig: {error}") from error
        except Exception as error:
            # A parser's message would quote the file, which holds credentials.
            raise InvalidInputError("Cannot use the kubeconfig: it is malformed or unreadable") from error
        self._namespace, self._host = namespace, settings.host
        # This API reaches built-in kinds too, and gives them all as plain dictionaries.
        self._api = client.CustomObjectsApi(client.ApiClient(settings))

    def status(self) -> list[ServiceStatus]:
        return [_status(service, *found) for service, found in self._services().items()]

    def scale(self, service: str, minimum: int | None = None, maximum: int | None = None) -> tuple[int, int]:
        """Changes either or both of a service's bounds, and returns them."""
        _, autoscalers = self._services()[service]
        if len(autoscalers) != 1:
            raise QagError(f"The {service} service must have one autoscaler, and has {len(autoscalers)}")
        target = autoscalers[0]
        kind, keys = ("autoscaling", "v2", "horizontalpodautoscalers"), ("minReplicas", "maxReplicas")
        bounds = _bounds(target)
        # KEDA would undo a change to an autoscaler that it made.
        for owner in target["metadata"].get("ownerReferences", []):
            if owner["kind"] == "ScaledObject":
                kind, keys = ("keda.sh", "v1alpha1", "scaledobjects"), ("minReplicaCount", "maxReplicaCount")
                target = self._call(self._api.get_namespaced_custom_object, *kind, name=owner["name"])
                bounds = target["spec"].get(keys[0], bounds[0]), target["spec"].get(keys[1], bounds[1])
        bounds = bounds[0] if minimum is None else minimum, bounds[1] if maximum is None else maximum
        if not 1 <= bounds[0] <= bounds[1]:
            raise InvalidInputError(
                f"The minimum must be from 1 to the maximum, and these are {bounds[0]} and {bounds[1]}"
            )
        change = {"spec": dict(zip(keys, bounds, strict=True))}
        self._call(self._api.patch_namespaced_custom_object, *kind, name=target["metadata"]["name"], body=change)
        return bounds

    def _services(self) -> dict[str, tuple[Resource | None, list[Resource]]]:
        """Each service's Deployment, and the autoscalers aimed at it."""
        listed = self._api.list_namespaced_custom_object
        deployments = self._call(listed, "apps", "v1", "deployments", label_selector="app.kubernetes.io/name=qagplus")
        if not deployments["items"]:
            raise InvalidInputError(f"QAG+ is not deployed in the namespace {self._namespace}")
        autoscalers = self._call(listed, "autoscaling", "v2", "horizontalpodautoscalers")["items"]
        services: dict[str, tuple[Resource | None, list[Resource]]] = dict.fromkeys(PORTS, (None, []))
        for deployment in deployments["items"]:
            name, labels = deployment["metadata"]["name"], deployment["metadata"]["labels"]
            if (service := labels.get("app.kubernetes.io/component")) in services:
                aimed = [each for each in autoscalers if each["spec"]["scaleTargetRef"]["name"] == name]
                services[service] = deployment, aimed
        return services

    def _call(self, method: Callable[..., Any], group: str, version: str, plural: str, **arguments: Any) -> Resource:
        try:
            return method(group, version, self._namespace, plural, _request_timeout=_TIMEOUT_SECONDS, **arguments)
        except client.ApiException as error:
            raise QagError(f"The cluster at {self._host} refused: {_message(error)}") from error
        except HTTPError as error:
            untrusted = isinstance(getattr(error, "reason", None), SSLError)
            problem = "failed the TLS check" if untrusted else "is not reachable"
            raise UnavailableError(f"The cluster at {self._host} {problem}") from error


def _message(error: Any) -> str:
    try:
        return json.loads(error.body)["message"]
    except (ValueError, KeyError, TypeError):
        return error.reason


def _status(service: str, deployment: Resource | None, autoscalers: list[Resource]) -> ServiceStatus:
    if not deployment:
        return ServiceStatus(service, "not deployed")
    counts = deployment["status"].get("readyReplicas", 0), deployment["spec"]["replicas"]
    if len(autoscalers) != 1:
        names = " and ".join(each["metadata"]["name"] for each in autoscalers)
        return ServiceStatus(service, f"autoscalers in conflict: {names}" if names else "no autoscaler", *counts)
    (autoscaler,) = autoscalers
    return ServiceStatus(service, _state(autoscaler), *counts, _bounds(autoscaler), _load(autoscaler))


def _bounds(autoscaler: Resource) -> tuple[int, int]:
    return autoscaler["spec"]["minReplicas"], autoscaler["spec"]["maxReplicas"]


def _state(autoscaler: Resource) -> str:
    conditions = autoscaler["status"].get("conditions", [])
    for condition in conditions:
        if condition["type"] in ("AbleToScale", "ScalingActive") and condition["status"] == "False":
            return f"not scaling: {condition['message']}"
    if any(condition.get("reason") == "TooManyReplicas" for condition in conditions):
        return "held at its maximum"
    if not conditions:
        return "starting"
    change = autoscaler["status"]["desiredReplicas"] - autoscaler["status"].get("currentReplicas", 0)
    return "scaling up" if change > 0 else "scaling down" if change < 0 else "steady"


def _load(autoscaler: Resource) -> str:
    parts = []
    for wanted, seen in zip(
        autoscaler["spec"]["metrics"], autoscaler["status"].get("currentMetrics") or [], strict=False
    ):
        source = next(key for key in wanted if key != "type")
        if source in seen:
            name = wanted[source].get("name") or wanted[source]["metric"]["name"]
            parts.append(f"{name} {_amount(seen[source]['current'])}/{_amount(wanted[source]['target'])}")
    return ", ".join(parts)


def _amount(value: Resource) -> str:
    if "averageUtilization" in value:
        return f"{value['averageUtilization']}%"
    return f"{float(parse_quantity(value.get('averageValue') or value.get('value', 0))):g}"
