import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { execa } from 'execa';
import type { Services } from '../backend.ts';
import { pick } from '../environment.ts';
import type { Command } from '../processes/supervisor.ts';
import { findProgram } from '../shell.ts';
import { SandboxError } from '../trial.ts';

interface Answer {
  ok: boolean;
  stdout: string;
  /** What it printed about a failure. */
  complaint: string;
}

/** A container engine's command-line client, as one user runs it. */
export interface Client {
  ask(args: string[], env?: Environment): Promise<Answer>;
  command(args: string[], env?: Environment): Command;
}

/** What a client needs to find its engine. None is a secret. */
const clientVariables = [
  ...['PATH', 'HOME', 'USER', 'XDG_RUNTIME_DIR', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'DBUS_SESSION_BUS_ADDRESS'],
  ...['DOCKER_HOST', 'DOCKER_CONTEXT', 'DOCKER_CONFIG', 'DOCKER_CERT_PATH', 'DOCKER_TLS_VERIFY'],
];

/** Long enough to fetch an image, short enough that a dead engine doesn't hold a lane for ever. */
const creationTimeoutMs = 600_000;
const answerTimeoutMs = 30_000;

/** Finds an engine's client, names its containers, and remembers across a crash that it was used. */
export class Engine {
  /** Begins the name of every container of this data folder. */
  readonly prefix: string;
  private readonly recordFile: string;
  private readonly busy = new Set<string>();

  constructor(
    private readonly program: string,
    private readonly installHint: string,
    { stateDir, owner }: Services,
  ) {
    this.prefix = `ralphd-${owner}-`;
    this.recordFile = join(stateDir, `${program}.json`);
  }

  client(userEnv: Environment): Client {
    const clientEnv = pick(userEnv, clientVariables);
    const program = findProgram(this.program, clientEnv);
    if (!program) throw new SandboxError(`${this.program} is not installed.`, this.installHint);
    return {
      command: (args, env) => ({ argv: [program, ...args], env: { ...clientEnv, ...env }, cwd: '/' }),
      async ask(args, env) {
        const { failed, stdout, stderr, shortMessage } = await execa(program, args, {
          env: { ...clientEnv, ...env },
          extendEnv: false,
          stdin: 'ignore',
          reject: false,
          timeout: args[0] === 'create' ? creationTimeoutMs : answerTimeoutMs,
        });
        return { ok: !failed, stdout, complaint: stderr.trim() || stdout.trim() || (shortMessage ?? '') };
      },
    };
  }

  /** Call it before a container is made, so that the next daemon can find the engine. */
  remember(userEnv: Environment): void {
    writeFileSync(this.recordFile, JSON.stringify(pick(userEnv, clientVariables)));
  }

  /** The client that last made a container, if it is still there. */
  rememberedClient(): Client | undefined {
    if (!existsSync(this.recordFile)) return undefined;
    try {
      return this.client(JSON.parse(readFileSync(this.recordFile, 'utf8')));
    } catch {
      return undefined;
    }
  }

  forget(): void {
    if (this.busy.size === 0) rmSync(this.recordFile, { force: true });
  }

  /** Takes the name of a lane's container. Launches that overlap in one lane get numbered ones. */
  takeName(boxId: string): { name: string; free(): void } {
    const named = (slot: number): string => `${this.boxPrefix(boxId)}${slot}`;
    let slot = 1;
    while (this.busy.has(named(slot))) slot++;
    const name = named(slot);
    this.busy.add(name);
    return { name, free: () => this.busy.delete(name) };
  }

  boxPrefix(boxId: string): string {
    return `${this.prefix}${boxId.replaceAll(/[^A-Za-z0-9-]/g, '-')}.`;
  }

  /** Those of the listed names that begin with `prefix` and that no launch is using. */
  idle(listing: string, prefix: string): string[] {
    return listing.split('\n').filter((name) => name.startsWith(prefix) && !this.busy.has(name));
  }
}
