import { parse } from '@babel/parser';
import type { Node } from '@babel/types';
import { type Declaration, isProjectVariable } from './project-needs.ts';

/** The `configSchema` calls of one source file, which is parsed and never run. Throws where it doesn't parse. */
export function readDeclarations(file: string, source: string): Declaration[] {
  const { program } = parse(source, {
    sourceType: 'unambiguous',
    plugins: file.endsWith('.ts') ? ['typescript', 'decorators'] : ['typescript', 'decorators', 'jsx'],
    attachComment: false,
  });
  const nodes = descendants(program);
  const constants = new Map<string, Node>();
  const importedAs = new Map<string, string>();
  for (const node of nodes) {
    if (node.type === 'VariableDeclarator' && node.init) constants.set(nameOf(node.id), node.init);
    if (node.type === 'ImportSpecifier') importedAs.set(node.local.name, nameOf(node.imported));
  }
  const syntax = new Syntax(constants, importedAs);
  return nodes.flatMap((node) => {
    const [, fields, options] = syntax.argumentsOf(node, 'configSchema');
    return fields ? [toDeclaration(file, syntax, fields, options)] : [];
  });
}

function toDeclaration(file: string, syntax: Syntax, fieldsNode: Node, optionsNode: Node | undefined): Declaration {
  const fields = new Map<string, { name: string; isRequired: boolean }>();
  for (const [key, call] of syntax.properties(fieldsNode)) {
    const field = syntax.properties(syntax.argumentsOf(call, 'server', 'pub')[0]);
    const name = syntax.text(field.get('env'));
    if (isProjectVariable(name)) fields.set(key, { name, isRequired: isRequired(syntax, field) });
  }
  const options = syntax.properties(optionsNode);
  const choices = descendants(options.get('constraints')).flatMap((node) => {
    const [list] = syntax.argumentsOf(node, 'oneOf');
    if (list?.type !== 'ArrayExpression') return [];
    return [list.elements.flatMap((element) => (element && fields.get(nameOf(element))) ?? [])];
  });
  const alone = [...fields.values()].filter((field) => !choices.flat().includes(field)).map((field) => [field]);
  const flag = syntax.text(syntax.properties(options.get('flag')).get('env')) || null;
  const isUnderstood = flag !== null || !options.has('flag');
  const required = [...alone, ...choices]
    .filter((choice) => isUnderstood && choice.some((field) => field.isRequired))
    .map((choice) => choice.map(({ name }) => name));
  const optional = [...fields.values()].map(({ name }) => name).filter((name) => !required.flat().includes(name));
  return { file, flag, required, optional };
}

/** Only what is sure to be required: whatever can't be followed within the file may hide a default. */
function isRequired(syntax: Syntax, field: Map<string, Node>): boolean {
  const optional = field.get('optional');
  if (optional && !(optional.type === 'BooleanLiteral' && !optional.value)) return false;
  const value = field.get('value');
  if (value && value.type !== 'MemberExpression') return false;
  const calls: string[] = [];
  let schema = field.get('schema');
  while (schema?.type === 'CallExpression' || schema?.type === 'MemberExpression') {
    if (schema.type === 'MemberExpression') calls.push(nameOf(schema));
    schema = syntax.resolve(schema.type === 'CallExpression' ? schema.callee : schema.object);
    if (calls.length > 50) return false;
  }
  const acceptsNothing = /^(default|prefault|optional|nullish|catch|any|unknown|boolean|preprocess|or|union)$/;
  return !schema || (nameOf(schema) === 'z' && !calls.some((call) => acceptsNothing.test(call)));
}

/** Reads expressions through type assertions, renamed imports and the file's own constants. */
class Syntax {
  constructor(
    private readonly constants: Map<string, Node>,
    private readonly importedAs: Map<string, string>,
  ) {}

  resolve(node: Node | undefined, depth = 0): Node | undefined {
    if (!node || depth > 20) return node;
    if (
      node.type === 'TSAsExpression' ||
      node.type === 'TSSatisfiesExpression' ||
      node.type === 'TSNonNullExpression'
    ) {
      return this.resolve(node.expression, depth + 1);
    }
    const constant = node.type === 'Identifier' ? this.constants.get(node.name) : undefined;
    return constant ? this.resolve(constant, depth + 1) : node;
  }

  argumentsOf(node: Node, ...functions: string[]): Node[] {
    if (node.type !== 'CallExpression') return [];
    const name = nameOf(node.callee);
    return functions.includes(this.importedAs.get(name) ?? name) ? node.arguments : [];
  }

  properties(node: Node | undefined): Map<string, Node> {
    const object = this.resolve(node);
    const entries = (object?.type === 'ObjectExpression' ? object.properties : []).flatMap((property) => {
      if (property.type === 'SpreadElement') return [];
      const value = this.resolve(property.type === 'ObjectMethod' ? property.body : property.value);
      return value ? [[nameOf(property.key), value] as const] : [];
    });
    return new Map(entries);
  }

  text(node: Node | undefined): string {
    if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.raw ?? '';
    return node?.type === 'StringLiteral' ? node.value : '';
  }
}

/** The last name in `a`, `"a"`, `s.a` or `s["a"]`. */
function nameOf(node: Node): string {
  if (node.type === 'MemberExpression') return nameOf(node.property);
  if (node.type === 'StringLiteral') return node.value;
  return node.type === 'Identifier' ? node.name : '';
}

function descendants(value: unknown, found: Node[] = []): Node[] {
  if (typeof value !== 'object' || value === null) return found;
  if ('type' in value) found.push(value as Node);
  if ('type' in value || Array.isArray(value)) for (const child of Object.values(value)) descendants(child, found);
  return found;
}
