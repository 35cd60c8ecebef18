import type { ReadProjectFile } from '@ralphd/contracts';
import { dependencyNames, type Manifest } from './manifest.ts';
import { type PackageManager, runScript, runText } from './package-manager.ts';
import { simpleCommands } from './shell-text.ts';

const port = '--port $PORT';
const address = `${port} --host 127.0.0.1`;
const vite = /^vite( dev| serve)?( -|$)/;

const frameworks: { starts: RegExp; args: string }[] = [
  { starts: /^next( dev\b| -|$)/, args: port },
  { starts: vite, args: `${address} --strictPort` },
  { starts: /^(remix vite:dev|react-router dev)\b/, args: `${address} --strictPort` },
  { starts: /^(astro dev|nux[ti] dev|ng serve|webpack serve|vue-cli-service serve|docusaurus start)\b/, args: address },
  { starts: /^react-scripts start\b/, args: '' },
];

/** These serve pages through Vite with no `index.html`. */
const viteFrameworks =
  /^(@sveltejs\/kit|@react-router\/dev|@remix-run\/dev|@tanstack\/\w+-start|@builder\.io\/qwik-city)$/;
/** Their pages need a host that a browser isn't. */
const embeddedApps = /^(electron|@tauri-apps\/.*|@crxjs\/vite-plugin|laravel-vite-plugin)$/;
const pinnedAddress =
  /\s(--port|-p)[= ]\S+|\s--host(=\S+| [^-\s]\S*)?(?=\s|$)|\s--(open|strictPort)(?=\s|$)|\bPORT=\d+\s/g;

/** Null unless it is sure: a command that never serves a page would block every landing. */
export async function devCommand(
  read: ReadProjectFile,
  manifest: Manifest,
  manager: PackageManager,
): Promise<string | null> {
  const script = ['dev', 'start', 'serve'].find((name) => manifest.scripts[name]);
  const dependencies = dependencyNames(manifest);
  if (!script || dependencies.some((name) => embeddedApps.test(name))) return null;
  const text = manifest.scripts[script] ?? '';
  if (/[|;]|(?<!&)&(?!&)|https\b|--ssl|\bcd\s/.test(text)) return null;

  const words = simpleCommands(text).at(-1) ?? [];
  const server = words.join(' ').replace(/^(npx|bunx|bun)( --bun)? /, '');
  const args = frameworks.find(({ starts }) => starts.test(server))?.args;
  if (args === undefined && !(await isNodeServer(read, words))) return null;
  if (vite.test(server) && !dependencies.some((name) => viteFrameworks.test(name))) {
    if ((await read('index.html')) === null) return null;
  }
  const start = text.lastIndexOf('&&') + 1;
  const unpinned = text.slice(0, start) + text.slice(start).replace(pinnedAddress, '');
  return unpinned === text
    ? runScript(manager.name, script, args)
    : runText(manager, `${unpinned} ${args ?? ''}`.trim());
}

async function isNodeServer(read: ReadProjectFile, [program = '', ...args]: string[]): Promise<boolean> {
  const file = args.find((arg) => /^[\w./-]+\.[cm]?[jt]sx?$/.test(arg));
  if (!file || !/^(node|nodemon|tsx|ts-node|bun)$/.test(program)) return false;
  const source = (await read(file.replace(/^\.\//, ''))) ?? '';
  const speaksHttp = /['"]((node:)?http|express|fastify|koa|hono)['"]|\bBun\.serve\(/.test(source);
  return speaksHttp && /\benv\.PORT\b/.test(source) && /\.listen\(|\bserve\(/.test(source);
}
