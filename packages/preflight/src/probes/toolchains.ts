import { simpleCommands } from '../commands/shell-text.ts';
import { findProgram } from '../host/files.ts';
import { notInstalled, ok, type Probe, problem, usesHostPrograms } from './probe.ts';

/** How to install each. Null where npm can. */
const toolchains: Record<string, string | null> = {
  node: 'Install Node.js, and put it on PATH.',
  npm: 'Install Node.js with npm, and put it on PATH.',
  pnpm: null,
  yarn: null,
  bun: null,
  cargo: 'Install Rust with rustup, and put cargo on PATH.',
  go: 'Install Go, and put it on PATH.',
  python3: 'Install Python 3, and put it on PATH.',
  uv: 'pipx install uv',
  poetry: 'pipx install poetry',
  make: "Install make with your system's package manager.",
};

/** They are looked for and not run: in a project's folder, even `yarn --version` runs the project's code. */
export const toolchainProbe: Probe = (context) => {
  if (!usesHostPrograms(context)) return [];
  const called = context.loop.inLane.flatMap(simpleCommands).map(([program]) => program);
  // A command that sets its own PATH, or a set-up of the user's, may bring the program with it.
  const mayBringItsOwn = (name: string): boolean =>
    context.loop.inLane.some((line) => line.includes('PATH=') && line.includes(name)) ||
    (typeof context.settings.setup === 'string' && /\b(corepack|mise|asdf|nvm|rustup)\b/.test(context.settings.setup));
  return Object.entries(toolchains)
    .filter(([name]) => called.includes(name))
    .map(([name, step]) => {
      const path = findProgram(name, context.env);
      if (path) return ok(name, path);
      const item = problem(
        mayBringItsOwn(name) ? 'warn' : 'fail',
        name,
        "The loop's commands need it, but it is not on PATH.",
        step,
      );
      return step ? item : notInstalled(context, item, name);
    });
};
