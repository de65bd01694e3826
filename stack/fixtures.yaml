# The offline web of `make smoke` and `make faults`. No network of this copy has a way out.
services:
  fixture:
    image: ${COMPOSE_PROJECT_NAME}-fixture
    command: [serve]
    read_only: true
    cap_drop: [ALL]

  client:
    image: ${COMPOSE_PROJECT_NAME}-fixture
    profiles: [client]
    read_only: true
    cap_drop: [ALL]
    environment:
      PORTHOLE_TOKEN: ${PORTHOLE_TOKEN}

  gateway:
    ports: !reset []

  searxng:
    environment:
      STUB_ENGINE_URL: http://fixture:8080/engine # for an image that takes its engine from here, not from settings.yml

networks:
  default:
    internal: true
