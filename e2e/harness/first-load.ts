import { gzipSync } from 'node:zlib';
import type { Ralphd } from './ralphd.ts';

const pages = ['/', '/new', '/loop', '/iteration', '/plan', '/history', '/projects', '/project'];

/** For each page of the dashboard, the gzipped bytes of the scripts that a browser must fetch before it can show it. */
export function firstLoadBytes({ url }: Ralphd): Promise<number[]> {
  const read = async (path: string): Promise<string> => (await fetch(url + path)).text();
  return Promise.all(
    pages.map(async (page) => {
      const tags = [...(await read(page)).matchAll(/<script src="([^"]+)"(?![^>]*noModule)/g)];
      const scripts = await Promise.all(tags.map(([, source = '']) => read(source)));
      return scripts.reduce((sum, script) => sum + gzipSync(script).length, 0);
    }),
  );
}
