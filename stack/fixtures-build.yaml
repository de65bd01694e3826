# Builds the fixture's image with the arguments of the gateway's.
services:
  gateway:
    build:
      target: fixture
