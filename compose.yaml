# Once:  printf 'POSTGRES_PASSWORD=%s\nAGENTS=%s\n' "$(openssl rand -hex 24)" /path/to/agents > .env
# Then:  docker compose up
# AGENTS is the folder that holds resolveai.toml. Other settings go in .env too; see docs/operations.md.

x-resolveai: &resolveai
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://resolveai:${POSTGRES_PASSWORD:?choose a password}@postgres/resolveai
    REDIS_URL: redis://redis
    # The port is published on loopback alone, and a proxy there arrives from an address that Docker chooses.
    RESOLVEAI_TRUSTED_PROXY: ${RESOLVEAI_TRUSTED_PROXY:-*}
  volumes:
    - keys:/data
    - ${AGENTS:?name the folder that holds resolveai.toml}:/agents:ro
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *resolveai
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s

  worker:
    <<: *resolveai
    command: [worker]
    deploy: {replicas: 2}

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: resolveai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, resolveai]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It carries only ids, and whatever it loses is sent again.
    command: [redis-server, --save, ""]

volumes:
  database:
  keys:
