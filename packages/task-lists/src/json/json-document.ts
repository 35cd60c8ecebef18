import { UserError } from '@ralphd/contracts';
import { type JSONPath, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { limits, pastLimit } from '../limits.ts';
import type { Source } from '../source.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (levels === 0) return false;
  for (const child of Array.isArray(value) ? value : Object.values(value))
    if (!fitsDepth(child, levels - 1)) return false;
  return true;
}

const syntaxCauses: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing',
  PropertyNameExpected: 'a key in double quotes should come here, or the comma before should go',
  ValueExpected: 'a value should come here, or the comma before should go',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is text after the end',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfString: 'a string is not closed on its line',
  InvalidEscapeCharacter: 'a backslash in this string must be doubled',
  InvalidCharacter: 'this string holds a tab or another control character',
};

function throwFirstFault(source: Source): never {
  const fix = 'Mend the file there; ralphd has not changed it.';
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > limits.nesting) throw pastLimit(source.place(offset), 'nesting');
  };
  const leave = (): void => void depth--;
  visit(
    source.text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onError(code, offset, length) {
        const found = `${JSON.stringify(source.text.slice(offset, offset + Math.min(length, 30)))} is not expected`;
        const cause = length === 0 ? 'the file ends too soon' : (syntaxCauses[printParseErrorCode(code)] ?? found);
        throw new UserError(`${source.place(offset)}: invalid JSON: ${cause}.`, fix);
      },
    },
    { disallowComments: true },
  );
  throw new UserError(`${source.place(0)}: invalid JSON.`, fix);
}

/** As in `JSON.parse`, the last of two equal keys counts. */
export function childNode(parent: Node | undefined, step: string | number): Node | undefined {
  if (typeof step === 'number') return parent?.children?.[step];
  return parent?.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
}

/** A JSON file. Reading it costs one `JSON.parse`; positions are worked out only for a message or an edit. */
export class JsonDocument {
  readonly value: unknown;
  #tree: Node | undefined;

  constructor(readonly source: Source) {
    try {
      this.value = JSON.parse(source.text);
    } catch {
      throwFirstFault(source);
    }
    if (!fitsDepth(this.value, limits.nesting)) throwFirstFault(source);
  }

  node(path: JSONPath): Node | undefined {
    this.#tree ??= parseTree(this.source.text);
    return path.reduce(childNode, this.#tree);
  }

  place(path: JSONPath): string {
    return this.source.place(this.node(path)?.offset ?? 0);
  }
}
