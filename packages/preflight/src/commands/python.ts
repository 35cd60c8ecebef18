import type { ReadProjectFile } from '@ralphd/contracts';
import { z } from 'zod';
import { check, noCommands, type ProjectCommands } from './project-commands.ts';
import { existingFiles, parseToml } from './project-files.ts';
import { quote } from './shell-text.ts';

const requirements = z.array(z.unknown()).transform((all) => all.filter((entry) => typeof entry === 'string'));
const groups = z.record(z.string(), requirements).default({});
const PyProject = z.object({
  'build-system': z.unknown().optional(),
  project: z.object({ dependencies: requirements.default([]), 'optional-dependencies': groups }).optional(),
  'dependency-groups': groups,
  tool: z.record(z.string(), z.unknown()).default({}),
});
type PyProject = z.infer<typeof PyProject>;

const requirementFiles = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt', 'dev-requirements.txt'];
export const pythonMarkers = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', ...requirementFiles];
const toolFiles = ['ruff.toml', '.ruff.toml', 'mypy.ini', '.mypy.ini', 'conftest.py', 'tests/conftest.py'];
const isForDevelopment = (group: string): boolean => /^(dev|tests?|testing|lint|typing)$/.test(group);

interface PythonProject {
  files: string[];
  pyproject: PyProject;
  extras: string[];
  tools: string[];
}

/** How tools are installed, and the prefix that runs one. */
interface Installer {
  install: string | null;
  prefix: string;
}

export async function pythonCommands(read: ReadProjectFile): Promise<ProjectCommands> {
  const markers = await existingFiles(read, pythonMarkers);
  if (markers.length === 0) return noCommands;
  const others = await existingFiles(read, [...toolFiles, 'uv.lock', 'poetry.lock']);
  const files = [...markers, ...others];
  const texts = await Promise.all(files.filter((file) => !/\.(lock|py)$/.test(file)).map((file) => read(file)));
  const settings = texts.join('\n');
  const pyproject = parseToml(await read('pyproject.toml'), PyProject) ?? PyProject.parse({});

  const configures = (tool: string): boolean =>
    tool in pyproject.tool ||
    files.some((file) => file.includes(tool)) ||
    new RegExp(`^\\[(tool:)?${tool}\\]`, 'm').test(settings);
  const tests = configures('pytest') || configures('conftest') || /(^|["'])pytest\b/m.test(settings);
  const tools = [...['ruff', 'mypy'].filter(configures), ...(tests ? ['pytest'] : [])];
  const extras = Object.keys(pyproject.project?.['optional-dependencies'] ?? {}).filter(isForDevelopment);
  const { install, prefix } = chooseInstaller({ files, pyproject, extras, tools }, settings);

  const formats = tools.includes('ruff') && /^\[(tool\.ruff\.)?format\]/m.test(settings);
  const args: Record<string, string> = { ruff: ' check .', mypy: /^files\s*=/m.test(settings) ? '' : ' .' };
  const inputs = files.filter((file) => !toolFiles.includes(file));
  return {
    checks: [
      ...(formats ? [check('ruff format', `${prefix} ruff format .`, true)] : []),
      ...tools.map((tool) => check(tool, `${prefix} ${tool}${args[tool] ?? ''}`)),
    ],
    setup: install ? { command: install, inputs } : null,
    dev: null,
  };
}

function chooseInstaller(project: PythonProject, settings: string): Installer {
  const { files, extras, tools } = project;
  const flags = (flag: string, values: string[]): string => values.map((value) => ` ${flag} ${value}`).join('');
  if (files.includes('uv.lock')) {
    const unlisted = tools.filter((tool) => !new RegExp(`["']${tool}\\b`).test(settings));
    const options = `--frozen${flags('--extra', extras)}`;
    return { install: `uv sync ${options}`, prefix: `uv run ${options}${flags('--with', unlisted)}` };
  }
  if (files.includes('poetry.lock')) {
    return { install: `poetry install --no-interaction${flags('--extras', extras)}`, prefix: 'poetry run' };
  }
  return { install: installInVenv(project), prefix: '.venv/bin/python -m' };
}

/** With no lock file, uv and Poetry would write one, so a plain virtual environment serves them too. */
function installInVenv({ files, pyproject, extras, tools }: PythonProject): string | null {
  const { project } = pyproject;
  const isPackage = files.includes('setup.py') || pyproject['build-system'] !== undefined;
  const own = isPackage
    ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.']
    : [...(project?.dependencies ?? []), ...extras.flatMap((extra) => project?.['optional-dependencies'][extra] ?? [])];
  const wanted = [
    ...own,
    ...files.filter((file) => requirementFiles.includes(file)).flatMap((file) => ['-r', file]),
    ...Object.entries(pyproject['dependency-groups']).flatMap(([name, group]) => (isForDevelopment(name) ? group : [])),
    ...tools,
  ];
  if (wanted.length === 0) return null;
  // What the install leaves in the lane ignores itself, so that it never lands.
  const ignoreMetadata = `find . -maxdepth 2 -type d -name '*.egg-info' -exec cp .venv/.gitignore {} ';'`;
  return [
    'python3 -m venv --system-site-packages .venv',
    "echo '*' > .venv/.gitignore",
    `.venv/bin/python -m pip install --quiet ${wanted.map(quote).join(' ')}`,
    ...(isPackage ? [ignoreMetadata] : []),
  ].join(' && ');
}
