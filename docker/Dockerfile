# The default image of the `docker` launcher:
#   docker build --target agent --tag ralphd-agent docker
FROM node:22-bookworm-slim AS agent
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    build-essential ca-certificates chromium curl git procps python3 python3-venv ripgrep socat \
  && rm -rf /var/lib/apt/lists/*
RUN npm install --global @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 \
  && npm cache clean --force \
  && corepack enable
USER node

FROM agent AS package
COPY --chown=node:node . /home/node/ralphd
WORKDIR /home/node/ralphd
RUN npm ci --ignore-scripts && npm run build && npm pack --ignore-scripts --pack-destination /tmp

# The daemon with the agents beside it. docker-compose.yml builds it from the repository's root.
FROM agent AS daemon
USER root
RUN apt-get update && apt-get install --yes --no-install-recommends bubblewrap && rm -rf /var/lib/apt/lists/*
COPY --from=package /tmp/ralphd-*.tgz /tmp/
RUN npm install --global /tmp/ralphd-*.tgz && npm cache clean --force && rm /tmp/ralphd-*.tgz
# The daemon must own the mounted projects, so its user takes their owner's id.
ARG RALPHD_UID=1000
RUN usermod --non-unique --uid "$RALPHD_UID" node && install --directory --owner node --mode 700 /data
USER node
ENV RALPHD_HOME=/data
WORKDIR /projects
EXPOSE 4000
CMD ["ralphd", "start", "--foreground"]
