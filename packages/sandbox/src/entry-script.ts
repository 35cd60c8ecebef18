import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Environment, UserError } from '@ralphd/contracts';
import { assignments, holdsLogin, homeOf } from './environment.ts';
import { quote } from './shell.ts';

/** Where a sandbox with a network of its own finds the proxy, and the temp folder under a short name. */
export const inside = { proxySocket: '/run/ralphd/proxy.sock', proxyPort: 31280, temp: '/run/ralphd/tmp' };

/**
 * The process's environment travels in this one variable and is unpacked inside. So no secret is on a command line,
 * and a variable such as PATH or LD_PRELOAD has no effect on the programs that build the sandbox.
 */
export const packedVariable = 'RALPHD_ENVIRONMENT';

export function packEnvironment(env: Environment): Environment {
  const invalid = Object.keys(env).find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (invalid !== undefined) {
    throw new UserError(
      `"${invalid}" is not a variable's name.`,
      'Use only letters, digits and underscores in access.env.',
    );
  }
  return { [packedVariable]: `export ${quote(...assignments(env))}` };
}

/** The shell script that is the first thing to run in a sandbox. It ends by becoming the program in its arguments. */
export function entryScript(...setUp: string[]): string {
  return [`eval "$${packedVariable}"; unset ${packedVariable}`, ...setUp, 'exec "$@"'].join('\n');
}

/**
 * Shell lines that connect a sandbox with no network to the proxy. Each allowed port of this machine's loopback gets
 * the same port inside, so that a client needs no proxy for it and the sandbox's own servers stay reachable.
 */
export function bridgeNetwork(socat: string, hosts: string[]): string[] {
  const loopback = new Map<number, string>();
  for (const host of hosts) {
    const [, name, port] = host.match(/^(127\.0\.0\.1|localhost):(\d+)$/i) ?? [];
    if (name && Number(port) >= 1024) loopback.set(Number(port), name);
  }
  return [
    // It returns only when socat says that it listens, so the first request can't come too early.
    `bridge() {
  { trap '' PIPE; ${quote(socat)} -d -d -t 60 "TCP4-LISTEN:$1,bind=127.0.0.1,fork,reuseaddr,backlog=512,nodelay" "$2" 2>&1 >/dev/null 3>&- & } | {
    while read -r line; do case $line in *'listening on'*) exit 0;; esac; said=$line; done
    echo "socat could not listen on port $1: $said" >&2; exit 1
  }
}`,
    `bridge ${inside.proxyPort} UNIX-CONNECT:${inside.proxySocket} || exit`,
    ...[...loopback].map(
      ([port, name]) => `bridge ${port} PROXY:127.0.0.1:${name}:${port},proxyport=${inside.proxyPort},nodelay || exit`,
    ),
  ];
}

const registrySetting = /^\s*(\[\w+\]|((@[\w.-]+:)?registry|(extra-)?index[-_]url|trusted[-_]host|nodedir)\s*=)/;

/** Shell lines that give the empty home folder a git identity, and the user's registries without their logins. */
export function furnishHome(userEnv: Environment): string[] {
  const registriesIn = (...files: string[]): string => {
    const file = files.map((name) => join(homeOf(userEnv), name)).find(existsSync);
    const lines = file ? readFileSync(file, 'utf8').split(/\r?\n/) : [];
    return lines
      .filter((line) => registrySetting.test(line) && !holdsLogin(line))
      .map((line) => line.trim())
      .join('\n');
  };
  const files = [
    { name: '.gitconfig', variable: 'GIT_CONFIG_GLOBAL', text: '[user]\nname = ralphd\nemail = ralphd@localhost' },
    { name: '.npmrc', variable: 'npm_config_userconfig', text: registriesIn('.npmrc') },
    { name: '.pip/pip.conf', variable: 'PIP_CONFIG_FILE', text: registriesIn('.config/pip/pip.conf', '.pip/pip.conf') },
  ];
  return files
    .filter(({ text }) => text !== '')
    .map(({ name, variable, text }) => {
      const folder = dirname(name) === '.' ? '' : `mkdir -p "$HOME/${dirname(name)}"; `;
      const write = `printf '%s\\n' ${quote(text)}`;
      // On macOS the home folder can't be written, so there the file goes to the temp folder.
      const elsewhere = `export ${variable}="$TMPDIR/${variable}"; ${write} >"$${variable}"`;
      return `{ ${folder}[ -r "$HOME/${name}" ] || ${write} >"$HOME/${name}" || { ${elsewhere}; }; } 2>/dev/null`;
    });
}
