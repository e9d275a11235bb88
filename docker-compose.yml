# `docker compose up` prepares the models once, then serves on http://127.0.0.1:8000.
# Further DISLOCATE_* settings go in a file named .env beside this one; see docs/deploy.md.
name: dislocate

x-logging: &logging
  driver: local

x-dislocate: &dislocate
  build: .
  env_file:
    - path: .env
      required: false
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging

x-server: &server
  <<: *dislocate
  restart: unless-stopped
  stop_grace_period: 30s
  volumes:
    - cache:/var/cache/dislocate:ro
    - jobs:/var/lib/dislocate
  depends_on:
    setup:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  setup:
    <<: *dislocate
    command: [dislocate, setup]
    volumes:
      - cache:/var/cache/dislocate

  # It holds only wake-ups, so it needs no volume.
  redis:
    image: redis:7.4-alpine
    command: [redis-server, --save, "", --appendonly, "no", --maxmemory-policy, noeviction]
    restart: unless-stopped
    logging: *logging
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  web:
    <<: *server
    command: [dislocate, serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      DISLOCATE_BROKER_URL: redis://redis:6379/0
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8000
    mem_limit: 2g
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open("http://127.0.0.1:8000/healthz")
      interval: 15s
      start_period: 30s

  # For more: `docker compose up --scale worker=3`.
  worker:
    <<: *server
    command: [dislocate, worker]
    environment:
      DISLOCATE_BROKER_URL: redis://redis:6379/0
      DISLOCATE_HEARTBEAT_FILE: /tmp/heartbeat
    healthcheck:
      test: [CMD-SHELL, find /tmp/heartbeat -mmin -1 | grep -q .]
      interval: 15s
      start_period: 30s

volumes:
  cache:
  jobs:
