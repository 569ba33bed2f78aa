"""Renders deploy/ as kubectl does."""

import os
import subprocess
from functools import cache
from pathlib import Path

import yaml

DEPLOY = Path(__file__).parents[3] / "deploy"
TOOLS = Path(os.environ["CLUSTER_TOOLS"])
EVERYTHING = Path(__file__).parent / "everything"
VARIANTS = [DEPLOY / "base", *sorted((DEPLOY / "overlays").iterdir()), EVERYTHING]


@cache
def _rendered(folder):
    return list(yaml.safe_load_all(subprocess.check_output([TOOLS / "kubectl", "kustomize", folder])))


def objects(folder, kind):
    return {each["metadata"]["name"]: each for each in _rendered(folder) if each["kind"] == kind}


def pods(folder):
    return {name: each["spec"]["template"] for name, each in objects(folder, "Deployment").items()}


def container(pod):
    (only,) = pod["spec"]["containers"]
    return only
