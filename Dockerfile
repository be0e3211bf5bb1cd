FROM python:3.11-slim-bookworm AS build
# A mirror can be named: docker compose build --build-arg PIP_INDEX_URL=...
ARG PIP_INDEX_URL
# Local models, as in "embed,voice".
ARG EXTRAS=""
WORKDIR /src
COPY . .
RUN python -m venv /opt/kin \
    && /opt/kin/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim-bookworm
# A new volume takes its owner and mode from the folder that it covers.
RUN useradd --uid 1000 --create-home kin && install -d -o kin -g kin -m 700 /data
COPY --from=build /opt/kin /opt/kin
# A published port does not reach the container's own loopback.
ENV PATH=/opt/kin/bin:$PATH KIN_HOME=/data KIN_WEB_LISTEN=0.0.0.0:9730
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 9730
# The first start after an upgrade copies the database. http.client goes through no proxy.
HEALTHCHECK --start-period=10m --timeout=10s CMD ["python", "-c", "import http.client, os, sys; \
kin = http.client.HTTPConnection('127.0.0.1', int(os.environ['KIN_WEB_LISTEN'].split(':')[-1])); \
kin.request('GET', '/healthz'); sys.exit(kin.getresponse().status != 200)"]
CMD ["sh", "-c", "[ -e kin.toml ] || kin init; exec kin-daemon"]
