# docker compose -f deploy/compose.yaml up --build, then open http://localhost:8080/discrim/
name: discrim

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-replica: &replica
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  mem_limit: 3g # Discrim sizes itself by this
  memswap_limit: 3g # no swap, which would put uploads on the disk
  environment:
    STREAMLIT_SERVER_BASE_URL_PATH: discrim

# nginx looks the replicas up once, so it restarts when Compose replaces one.
x-needed: &needed
  condition: service_healthy
  restart: true

services:
  replica1: *replica
  replica2: *replica

  proxy:
    <<: *confined
    image: nginx:stable-alpine
    user: nginx
    entrypoint: [nginx, -e, stderr, -p, /tmp/, -c, /etc/discrim/nginx.conf]
    tmpfs: [/tmp]
    volumes: ["./nginx.conf:/etc/discrim/nginx.conf:ro"]
    ports: ["${DISCRIM_LISTEN:-127.0.0.1:8080}:8080"]
    depends_on:
      replica1: *needed
      replica2: *needed
