# docs/guide/service.md explains how to use this.
name: kin # so that a clone in another folder finds the same volume

services:
  kin:
    build: .
    restart: unless-stopped
    init: true # reaps what an executor leaves behind
    stop_grace_period: 15s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports:
      # Both sides are the same, so that the address which Kin prints is right on the host.
      - "127.0.0.1:${KIN_PORT:-9730}:${KIN_PORT:-9730}"
    environment:
      KIN_WEB_LISTEN: "0.0.0.0:${KIN_PORT:-9730}"
      # A new home takes its language and time zone from these.
      LANGUAGE: "${LANG:-}"
      TZ:
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes:
      # Not a folder of the host's: Docker Desktop's shared folders may refuse sockets and locks.
      - home:/data
    logging:
      driver: local # which rotates

volumes:
  home:
