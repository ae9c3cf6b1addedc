# A class's server, or the public demo. See docs/hosting.md.
FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 python3-venv ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/wordlab \
    && useradd --create-home --uid 1000 wordlab \
    && install -d -o wordlab /data /var/cache/wordlab

ENV PATH=/opt/wordlab/bin:$PATH \
    PIP_NO_CACHE_DIR=1 \
    WORDLAB_HOME=/data \
    HF_HOME=/data/models \
    NUMBA_CACHE_DIR=/var/cache/wordlab

# The CPU build of torch, since the usual one brings several gigabytes of CUDA.
ARG TORCH_SOURCE="--index-url https://download.pytorch.org/whl/cpu"
COPY requirements.txt /src/
RUN grep == /src/requirements.txt > /src/versions.txt \
    && pip install --no-compile --no-deps $TORCH_SOURCE -c /src/versions.txt torch

# Compiled kernels are matched to their source files' times, of which an image keeps only whole seconds.
COPY . /src
RUN pip install --no-compile -c /src/versions.txt "/src[scores,transformers]" \
    && find /opt/wordlab -name '*.py' -exec touch -d 2020-01-01 {} + \
    && (python -m compileall -qq /opt/wordlab/lib || true) \
    && rm -rf /src

USER wordlab
WORKDIR /home/wordlab
RUN WORDLAB_HOME=/tmp/warm-up python -m wordlab.engine.workbench.compile_all && rm -rf /tmp/warm-up

VOLUME /data
EXPOSE 8501
HEALTHCHECK --start-period=60s CMD ["python", "-c", \
    "from http.client import HTTPConnection as C; c = C('127.0.0.1', 8501); c.request('GET', '/_stcore/health'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["wordlab", "app", "--port", "8501"]
CMD ["--classroom"]
