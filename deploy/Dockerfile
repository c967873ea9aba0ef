# Build from the repository's root:
#   docker build -f deploy/Dockerfile -t opine:0.2.0 .
#   docker build -f deploy/Dockerfile --target cuda -t opine-cuda:0.2.0 .

FROM rust:1.95.0-slim-bookworm AS rust

FROM golang:1.26.8-bookworm AS source
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip && rm -rf /var/lib/apt/lists/*
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
ENV CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup PATH=/usr/local/cargo/bin:$PATH GOFLAGS=-trimpath
WORKDIR /src
COPY . .

FROM source AS build-cpu
RUN --mount=type=cache,target=/root/.cache,sharing=locked --mount=type=cache,target=/go/pkg/mod \
    make install PREFIX=/out EXTRAS=

FROM source AS build-cuda
RUN --mount=type=cache,target=/root/.cache,sharing=locked --mount=type=cache,target=/go/pkg/mod \
    make install PREFIX=/out EXTRAS=cuda

FROM nvidia/cuda:13.0.2-cudnn-runtime-ubuntu24.04 AS cuda
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates tzdata && rm -rf /var/lib/apt/lists/*
COPY --from=build-cuda /out /usr/local
# A worker that was given a GPU should fail without it, not crawl on the CPU.
ENV OPINE_DEVICE=cuda
USER 65532:65532
EXPOSE 8080 9464
ENTRYPOINT ["opine"]
CMD ["run", "--listen", "0.0.0.0:9464"]

FROM debian:12.12-slim AS cpu
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates tzdata libstdc++6 && rm -rf /var/lib/apt/lists/*
COPY --from=build-cpu /out /usr/local
ENV OPINE_DEVICE=cpu
USER 65532:65532
EXPOSE 8080 9464
ENTRYPOINT ["opine"]
CMD ["run", "--listen", "0.0.0.0:9464"]
