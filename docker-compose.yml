# docs/administration.md explains this file. It needs POSTGRES_PASSWORD, in .env for example.
name: glint

x-glint: &glint
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://glint@postgres:5432/glint
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a POSTGRES_PASSWORD}
    REDIS_URL: redis://redis:6379/0
    GLINT_PUBLIC_URL: ${GLINT_PUBLIC_URL:-}
    GLINT_TIME_ZONE: ${GLINT_TIME_ZONE:-UTC}
  volumes:
    - data:/data

services:
  web:
    <<: *glint
    command: [glint, serve, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    ports:
      - ${GLINT_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/healthz')"]
      interval: 10s
      start_period: 60s
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    <<: *glint
    command: [glint, worker]
    healthcheck:
      test: [CMD, glint, worker, --check]
      interval: 60s
      start_period: 30s
    depends_on:
      # The web service migrates the database.
      web: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: glint
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: the server that first sets the database up listens on a socket only.
      test: [CMD, pg_isready, --host, localhost, --port, "5432", --username, glint]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only wake-up messages, which are sent again if they are lost.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  data:
  database:
