import { findProgram, readText } from '../host/files.ts';
import { findBrowser } from '../host/find-browser.ts';
import { notInstalled, ok, type Probe, problem, usesHostPrograms } from './probe.ts';

export const browserProbe: Probe = (context) => {
  const { settings, env, loop } = context;
  if (!loop.dev || !usesHostPrograms(context)) return [];
  const path = findBrowser(env, settings.browser);
  if (path) return [ok('browser', path)];
  const cause = settings.browser
    ? `\`browser\` is ${settings.browser}, which is not a program`
    : 'No Chrome, Edge or Chromium was found';
  const fix = settings.browser
    ? 'Correct or remove `browser` in ralphd.yaml.'
    : 'Install Chrome, or run `npx playwright install chromium`.';
  return [problem(settings.dev ? 'fail' : 'warn', 'browser', `${cause}, so pages won't be opened.`, fix)];
};

const mentionsOfAgentBrowser = [
  'AGENTS.md',
  'CLAUDE.md',
  ...['.agents', '.claude'].map((folder) => `${folder}/skills/agent-browser/SKILL.md`),
];

export const agentBrowserProbe: Probe = (context) => {
  const name = 'agent-browser';
  if (context.needs.dependencies.includes(name)) return [ok(name, 'A dependency of the project.')];
  const file = mentionsOfAgentBrowser.find((path) => readText(context.projectDir, path)?.includes(name));
  const isCalled = context.calls.inLane.includes(name) && !context.calls.fetched.includes(name);
  if ((!file && !isCalled) || !usesHostPrograms(context)) return [];
  const path = findProgram(name, context.env);
  if (path) return [ok(name, path)];
  const detail = isCalled
    ? "The loop's commands call it, but it is not on PATH."
    : `${file} names it, but it is not on PATH.`;
  return [notInstalled(context, problem(isCalled ? 'fail' : 'warn', name, detail, null), name)];
};
