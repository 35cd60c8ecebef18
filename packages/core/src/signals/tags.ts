/** A tag that stands in prose: outside code spans, code fences and block quotes. */
export interface Tag {
  /** In lower case. */
  name: string;
  body: string;
  raw: string;
  /** Where it begins in the scanned text. */
  start: number;
  /** What comes just before it. */
  before: string;
}

export interface TagScanner {
  /** Reports the tags that begin in `text` between `from` and `until`, and returns where to go on from. */
  scan(text: string, from: number, until: number): number;
  /** Ends a message. Returns whether it left a code fence open. */
  closeFence(): boolean;
}

/** A scan looks no further back than this, and no further ahead than its longest tag. */
export const lookBehind = 2_000;

const markRun = /`{1,64}|~{1,64}/y;
const fenceIndent = /(?:^|\n)[ \t]*(?:(?:[-*+]|\d+\.) +)?$/;

/** The scanner remembers an open fence between calls, until `closeFence`. */
export function createTagScanner(names: string[], longest: number, found: (tag: Tag) => void): TagScanner {
  const opener = new RegExp(`< {0,8}(${names.join('|')})(?:\\s[^<>]{0,200})?>`, 'iy');
  const edges = new Map(names.map((name) => [name, new RegExp(`< {0,8}(/)? {0,8}${name} {0,8}>`, 'gi')]));
  let fence: string | null = null;

  function passCode(text: string, at: number): number {
    const run = matchAt(markRun, text, at)?.[0] ?? '`';
    const end = at + run.length;
    const rest = restOfLine(text.slice(end, end + lookBehind));
    const isFence = run.length >= 3 && fenceIndent.test(text.slice(Math.max(0, at - 64), at));
    if (fence !== null) {
      if (isFence && run.startsWith(fence) && rest.trim() === '') fence = null;
    } else if (isFence && !rest.includes('`')) {
      fence = run;
    } else if (run.startsWith('`')) {
      for (const closer of rest.matchAll(/`+/g)) if (closer[0] === run) return end + closer.index + run.length;
    }
    return end;
  }

  function passTag(text: string, start: number): number {
    const open = fence === null ? matchAt(opener, text, start) : null;
    const name = open?.[1]?.toLowerCase() ?? '';
    const edge = edges.get(name);
    if (!open || !edge) return start + 1;
    const bodyStart = start + open[0].length;
    const before = text.slice(Math.max(0, start - lookBehind), start);
    if (/^\s*>/.test(before.slice(before.lastIndexOf('\n') + 1))) return bodyStart;
    const close = matchAt(edge, text.slice(0, start + longest), bodyStart);
    // Where the tag opens again before it closes, this one was only a mention of its name.
    if (!close?.[1]) return bodyStart;
    const end = close.index + close[0].length;
    found({ name, body: text.slice(bodyStart, close.index), raw: text.slice(start, end), start, before });
    return end;
  }

  return {
    closeFence() {
      const wasOpen = fence !== null;
      fence = null;
      return wasOpen;
    },
    scan(text, from, until) {
      // `indexOf` crosses plain text many times faster than a regular expression does.
      const marks = ['<', '`', '~~~'].map((mark) => ({ mark, at: -1 }));
      for (let position = from; ; ) {
        let next = until;
        for (const cursor of marks) {
          if (cursor.at < position) {
            const at = text.indexOf(cursor.mark, position);
            cursor.at = at < 0 ? Number.POSITIVE_INFINITY : at;
          }
          next = Math.min(next, cursor.at);
        }
        if (next >= until) return Math.max(position, until);
        position = text[next] === '<' ? passTag(text, next) : passCode(text, next);
      }
    },
  };
}

/** The tags of a whole message. */
export function findTags(text: string, names: string[]): Tag[] {
  const tags: Tag[] = [];
  createTagScanner(names, text.length, (tag) => tags.push(tag)).scan(text, 0, text.length);
  return tags;
}

/** The end of a long message may begin inside a code fence, whose closing line then looks like an opening one. */
export function withoutCutFence(text: string): string {
  const scanner = createTagScanner([], 0, () => {});
  scanner.scan(text, 0, text.length);
  return scanner.closeFence() ? text.replace(/^.*?^[ \t]*(?:`{3,}|~{3,})[ \t]*$/ms, '') : text;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function restOfLine(text: string): string {
  const end = text.indexOf('\n');
  return end < 0 ? text : text.slice(0, end);
}
