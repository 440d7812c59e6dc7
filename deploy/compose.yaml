# Two replicas that share their lists, behind a proxy. See docs/guides/deploying.md.
name: earmark

x-replica: &replica
  build: ..
  command: [--lists, /srv/earmark/lists, --log-format, json]
  environment:
    EARMARK_API_KEY: ${EARMARK_API_KEY:?set it to a long secret}
  volumes:
    - cache:/srv/earmark/cache
    - lists:/srv/earmark/lists
  cpus: ${EARMARK_CPUS:-2}
  # A first process ignores SIGTERM until it handles it, as the server does once its model is loaded.
  init: true
  # Longer than the longest request.
  stop_grace_period: 15m
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  replica-a: *replica
  replica-b: *replica
  proxy:
    image: haproxy:3.2-alpine
    environment:
      LISTEN: ":8000"
      REPLICA_A: replica-a:8000
      REPLICA_B: replica-b:8000
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      # This machine only, since plain HTTP would show the key to the network.
      - 127.0.0.1:8000:8000
    stop_grace_period: 15m
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  cache:
  lists:
