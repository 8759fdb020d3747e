# From the repository's root: docker build --file deploy/Dockerfile --tag surefoot:0.1.0 .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package surefoot-cli

FROM debian:bookworm-slim
COPY --from=build /source/target/release/surefoot /usr/local/bin/surefoot
USER 65532:65532
EXPOSE 5760/udp 9090/tcp
ENV SUREFOOT_SERVE_LISTEN=0.0.0.0:5760 SUREFOOT_SERVE_STATUS=0.0.0.0:9090 SUREFOOT_SERVE_LOG_FORMAT=json
# It refuses to start until it is given --key-file or --open.
ENTRYPOINT ["surefoot", "serve"]
