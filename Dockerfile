FROM debian:bookworm-slim AS base
# Debian keeps only the latest build of each package, so a pinned version would soon not install.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates mmseqs2 ncbi-blast+ python3 \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/dislocate \
    && /opt/dislocate/bin/pip install --no-cache-dir --constraint constraints.txt . \
    && /opt/dislocate/bin/pip uninstall --yes pip setuptools

FROM base
COPY --from=build /opt/dislocate /opt/dislocate
RUN useradd --uid 10001 --create-home dislocate \
    && install --directory --owner dislocate --mode 700 /var/cache/dislocate /var/lib/dislocate
ENV PATH=/opt/dislocate/bin:$PATH \
    DISLOCATE_CACHE_DIR=/var/cache/dislocate \
    DISLOCATE_DATA_DIR=/var/lib/dislocate \
    HF_HOME=/var/cache/dislocate/huggingface
USER 10001
WORKDIR /home/dislocate
EXPOSE 8000
CMD ["dislocate", "serve", "--host", "0.0.0.0", "--port", "8000"]
