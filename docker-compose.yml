# Runs the daemon as a service. See "The daemon in a container" in docs/sandbox.md.
services:
  ralphd:
    build:
      context: .
      dockerfile: docker/Dockerfile
      target: daemon
      args:
        RALPHD_UID: ${RALPHD_UID:-1000}
    init: true
    restart: unless-stopped
    environment:
      RALPHD_HOME: /data
      # Inside the container only. The port below is published on this machine's loopback and nowhere else.
      RALPHD_BIND: 0.0.0.0
      # Each is passed on only if it is set in your shell.
      ANTHROPIC_API_KEY:
      CLAUDE_CODE_OAUTH_TOKEN:
      CODEX_API_KEY:
      GEMINI_API_KEY:
    ports:
      - 127.0.0.1:4000:4000
    volumes:
      - data:/data
      - home:/home/node
      - type: bind
        source: ${RALPHD_PROJECTS:-~/projects}
        target: /projects
        bind:
          create_host_path: false
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
      # Docker's defaults forbid the namespaces that keep an agent from the daemon's token and from your checkouts.
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

volumes:
  data:
  home:
