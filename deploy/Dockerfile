# One service's image, chosen by SERVICE. `make images` builds all four.

# Any Debian-like image whose python3 is 3.11 or newer and has venv.
ARG BASE=docker.io/library/python:3.11-slim

# A stage of its own, so that only a change to these lines reinstalls the libraries.
FROM ${BASE} AS requirements
COPY pyproject.toml /
RUN python3 -c "import tomllib; project = tomllib.load(open('/pyproject.toml', 'rb'))['project']; \
print(*project['dependencies'], *project['optional-dependencies']['tracing'], sep='\n')" > /requirements.txt

# The four images share these layers.
FROM ${BASE} AS libraries
COPY --from=requirements /requirements.txt /opt/
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --requirement /opt/requirements.txt
ARG DEVICE=cpu
RUN if [ "$DEVICE" = cuda ]; then \
        /opt/venv/bin/pip install --no-cache-dir 'onnxruntime-gpu[cuda,cudnn]' \
        && ls -d /opt/venv/lib/*/site-packages/nvidia/*/lib > /etc/ld.so.conf.d/cuda.conf \
        && ldconfig; \
    fi
ENV PATH=/opt/qagplus/bin:/opt/venv/bin:$PATH PYTHONPATH=/opt/qagplus \
    QAGPLUS_CACHE=/opt/models GENSIM_DATA_DIR=/opt/models/gensim-data QAGPLUS_DEVICE=$DEVICE ORT_DISABLE_TELEMETRY=1

FROM libraries AS build
COPY . /source
# The README is left out of the context: an edit to it would export every model again.
RUN touch /source/README.md && pip install --no-cache-dir --no-deps --target /opt/qagplus /source
ARG SERVICE
ARG QAGPLUS_SCORER_MODEL
ARG QAGPLUS_VECTORS
RUN --mount=type=cache,target=/root/.cache/huggingface \
    find /opt/qagplus -name '*.safetensors' ! -path "*/qagplus_$SERVICE/*" -delete \
    && mkdir /opt/models \
    && if [ "$SERVICE" != gateway ]; then qagplus prepare "$SERVICE" --recipe paper; fi

FROM libraries
COPY --from=build /opt/models /opt/models
COPY --from=build /opt/qagplus /opt/qagplus
ARG SERVICE
ARG QAGPLUS_SCORER_MODEL
ARG QAGPLUS_VECTORS
ENV SERVICE=$SERVICE QAGPLUS_SCORER_MODEL=$QAGPLUS_SCORER_MODEL QAGPLUS_VECTORS=$QAGPLUS_VECTORS HF_HUB_OFFLINE=1
USER 10001:10001
CMD ["sh", "-c", "exec qagplus serve \"$SERVICE\""]
