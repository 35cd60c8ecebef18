import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { combineAccess, type Environment, UserError } from '@ralphd/contracts';
import { parse, quote } from 'shell-quote';
import type { AgentAdapter, AgentContext } from './adapter.ts';
import { extraArguments } from './launch/arguments.ts';
import { notInstalled } from './launch/cli-adapter.ts';
import { homeOf } from './launch/environment.ts';
import { chooseModel } from './launch/model.ts';
import { exceptHome, installAccess, realPaths } from './launch/paths.ts';
import { createTextParser } from './stream/text-parser.ts';

const missingCommandFix = 'Pass --agent-command "CMD", or set agentCommand in ralphd.yaml.';

/** Any shell command that reads the prompt and prints text. */
export const command: AgentAdapter = {
  name: 'command',
  resumes: false,
  reports: 'nothing',
  skillsFolder: '.agents/skills',
  createParser: createTextParser,

  async inspect({ agentCommand }) {
    if (!agentCommand?.trim()) return notInstalled(missingCommandFix);
    return { installed: true, version: null, loggedIn: true, payer: 'whoever your command bills', fix: null };
  },

  async access({ agentCommand = '', env }) {
    const words = wordsOf(agentCommand, env);
    const scripts = await Promise.all(words.map((word, index) => scriptPaths(word, index === 0 || isScript(word))));
    const program = words[0] ? await installAccess(words[0], env) : {};
    return {
      ...combineAccess({ readable: [...(await exceptHome(scripts.flat(), env)), ...(program.readable ?? [])] }),
      payer: 'command',
    };
  },

  invocation(request) {
    const script = [requireCommand(request), quote(extraArguments(request))].join(' ').trim();
    return { argv: ['sh', '-c', script], env: {}, files: [], model: chooseModel('command', request) };
  },

  loginCommand() {
    throw new UserError('The command agent has no login.', 'Log in with the program that your command runs.');
  },
};

function requireCommand({ agentCommand }: AgentContext): string {
  if (!agentCommand?.trim()) throw new UserError('The command agent has no command.', missingCommandFix);
  return agentCommand.trim();
}

/** The command's words, with `~` and `$HOME` filled in, and `--flag=` or `NAME=` taken off a path. */
function wordsOf(agentCommand: string, env: Environment): string[] {
  const home = homeOf(env);
  // The word splitter rejects some of the shell's ${…} forms, and none of them names a path.
  return parse(agentCommand.replace(/\$\{(?!HOME\})/g, ''), (name) => (name === 'HOME' ? home : `$${name}`))
    .filter((word) => typeof word === 'string')
    .map((word) => word.replace(/^[\w-]+=(?=[/~])/, '').replace(/^~(?=\/)/, () => home));
}

function isScript(path: string): boolean {
  return /\.([cm]?[jt]s|(ba|z)?sh|py|rb|pl|php|jar)$/.test(path);
}

/** A file that the command names. A script brings its folder, which holds what it imports. */
async function scriptPaths(word: string, named: boolean): Promise<string[]> {
  const stats = word.startsWith('/') ? await stat(word).catch(() => null) : null;
  if (!stats?.isFile()) return [];
  const files = [word, ...(await realPaths([word]))];
  return named || stats.mode & 0o111 ? [...files, ...files.map(dirname)] : files;
}
