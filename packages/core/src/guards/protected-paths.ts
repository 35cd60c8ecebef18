import picomatch from 'picomatch';

const settings = ['ralphd.yaml', '.ralphd', '.config/ralf'];
const continuousIntegration = [
  '.github/workflows',
  '.github/actions',
  '.gitea/workflows',
  '.forgejo/workflows',
  '.gitlab-ci.yml',
  '.gitlab/ci',
  '.circleci',
  '.buildkite',
  '.woodpecker',
  '.ci',
  '.{travis,drone,woodpecker,cirrus}.yml',
  '{azure,bitbucket}-pipelines.yml',
  'Jenkinsfile',
];

/** The paths that need a judgment to change: the user's globs, ralphd's settings and CI files. */
export function protectedAmong(paths: string[], protect: string[]): string[] {
  const isBuiltIn = matcher([...settings, ...continuousIntegration]);
  const isExcepted = matcher(protect.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : [])));
  const isChosen = matcher(protect.filter((glob) => !glob.startsWith('!')));
  // In a monorepo, CI files lie above the project's folder.
  return paths.filter((path) => isBuiltIn(path.replace(/^(?:\.\.\/)+/, '')) || (isChosen(path) && !isExcepted(path)));
}

/** As in .gitignore, a folder covers what is in it and a bare `*.sql` matches at any depth. */
function matcher(globs: string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => (/^\*[^/]*$/.test(glob) ? `**/${glob}` : glob.replace(/^\.?\/|\/$/g, '')))
    .flatMap((glob) => (glob === '' ? '**' : [glob, `${glob}/**`]));
  // macOS takes a name in any letter case for the same file.
  const isMatch = picomatch(patterns, { dot: true, nocase: true });
  return (path) => isMatch(path);
}
