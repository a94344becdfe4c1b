# The server, PostgreSQL and the house bots. docs/guides/container.md says how to start them.
name: dropfour

x-image: &image
  image: dropfour
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]

x-bot: &bot
  <<: *image
  environment:
    DROPFOUR_SERVER: ws://server:7604
    DROPFOUR_TOKEN: ${DROPFOUR_OPERATOR_TOKEN:?set it to 16 or more random characters}
  volumes: [bots:/data]
  tmpfs: [/tmp]
  healthcheck:
    disable: true # The image's check is for the server.
  depends_on:
    server:
      condition: service_healthy

services:
  database:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: dropfour
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password of your choice}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dropfour]
      interval: 5s
      retries: 12

  server:
    <<: *image
    build:
      context: ..
      dockerfile: docker/Dockerfile
    pull_policy: build
    command: [serve]
    environment:
      DROPFOUR_DB: postgresql://dropfour@database:5432/dropfour
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a password of your choice}
      DROPFOUR_OPERATOR_TOKEN: ${DROPFOUR_OPERATOR_TOKEN:?set it to 16 or more random characters}
      # A container's own address is of no use to a phone.
      DROPFOUR_PUBLIC_URL: ${DROPFOUR_PUBLIC_URL:-http://127.0.0.1:7604}
      DROPFOUR_UPLOADS: ${DROPFOUR_UPLOADS:-false} # True makes it a league.
    ports: ["${DROPFOUR_PUBLISH:-127.0.0.1:7604}:7604"]
    volumes:
      - server:/data
      - /tmp # On disk, since a backup is staged there.
    stop_grace_period: 15s
    depends_on:
      database:
        condition: service_healthy

  random:
    <<: *bot
    command: [bot, random, --name=random, --quiet]
  dumb:
    <<: *bot
    command: [bot, dumb, --name=dumb, --quiet]
  learner:
    <<: *bot
    command: [bot, learner, --name=learner, --quiet]
  minimax:
    <<: *bot
    command: [bot, minimax, --name=minimax, --quiet]
  montecarlo:
    <<: *bot
    command: [bot, montecarlo, --name=montecarlo, --quiet]
  mcts:
    <<: *bot
    command: [bot, "mcts:simulations=20000", --name=mcts, --quiet]
  perfect:
    <<: *bot
    command: [bot, perfect, --name=perfect, --quiet]
  sparring:
    <<: *bot
    command: [house, sparring]

volumes:
  database:
  server:
  bots:
