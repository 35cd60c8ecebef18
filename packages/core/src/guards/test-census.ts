import { isTestPath } from './test-paths.ts';

export interface Census {
  tests: number;
  assertions: number;
  /** Assertions in a file that declares no tests, where they are the tests. */
  bareAssertions: number;
  skips: number;
  /** Tests whose body can't fail. */
  hollow: number;
}

interface Language {
  holdsTests(path: string): boolean;
  /** Matches strings and comments, neither of which holds a test. */
  inert: RegExp;
  test: RegExp;
  skip: RegExp;
  hollow?: RegExp;
}

const doubleQuoted = String.raw`"(?:\\.|[^"\\\n])*"`;
const quoted = String.raw`${doubleQuoted}|'(?:\\.|[^'\\\n])*'`;
const slashComments = String.raw`//.*|/\*[\s\S]*?(?:\*/|$)`;
const backticked = '`(?:\\\\[\\s\\S]|[^`\\\\])*`';
const cLike = new RegExp(String.raw`\\.|${quoted}|${backticked}|${slashComments}`, 'g');
const hashLike = new RegExp(String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|^=begin[\s\S]*?^=end|${quoted}|(?<!\$)#.*`, 'gm');
const assertion = /\b(?:assert\w*|expect)\b(?=[.(!]| [^=,}f]| f(?!rom))|^[ \t]*(?:\[\[? |test |grep -q|diff |cmp )/gm;

const testsIn = (extension: RegExp) => (path: string) => extension.test(path) && isTestPath(path);

const languages: Language[] = [
  {
    holdsTests: testsIn(/\.[cm]?[jt]sx?$/),
    inert: cLike,
    test: /(?<![\w.$])(?:[xf]?it|x?test|specify|(?:t|Deno)\.test)(?:\.(?:only|skip|todo|each|for|concurrent|serial|skipIf|runIf|fails|failing|fixme))*(?:\(|"")/g,
    skip: /\b(?:it|test|describe|suite|context|t|ctx|this)(?:\.\w+)?\.(?:skip|skipIf|runIf|only|todo|fixme|fails|failing)\b|(?<![\w.])(?:[xf](?:it|describe)|xtest)[(.]|"", *\{[^{}]*\b(?:skip|todo|only): *(?!false| )|^process\.exit\(0?\)[;\s]+\w/gm,
    hollow:
      /\b(?:it|test)\("",\s*(?:async\s*)?(?:function\s*)?\(\w*\)\s*(?:=>\s*)?\{\s*(?:\}|return;|(?:assert(?:\.ok)?\(true\)|expect\(true\)\.toBe\(true\));?\s*\})/g,
  },
  {
    holdsTests: (path) => /(?:^|\/)(?:test\w*|\w+_test|conftest)\.py$/.test(path),
    inert: hashLike,
    test: /^[ \t]*(?:async )?def test/gm,
    skip: /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|@(?:unittest\.)?(?:skip|expectedFailure)|\bskipTest\(|\bSkipTest\b|__test__ = False|^(?:sys\.|os\._)exit\(0?\)\s+(?=\S)/gm,
    hollow: /^[ \t]*(?:async )?def test.*:\s+(?:""\s+)?(?:pass|\.\.\.|return|assert True)[ \t\r]*$/gm,
  },
  {
    holdsTests: (path) => path.endsWith('_test.go'),
    // A build constraint is a comment that counts.
    inert: new RegExp(`(?!//go:build ignore)(?:${cLike.source})`, 'g'),
    test: /^func (?:\([^)]*\) )?(?:Test|Fuzz|Example)|\bt\.Run\(/gm,
    skip: /\.Skip(?:f|Now)?\(|^\/\/go:build ignore|\bos\.Exit\(0\)/gm,
    hollow: /^func Test.*\{\s*(?:\}|return\b)/gm,
  },
  {
    holdsTests: (path) => path.endsWith('.rs'),
    inert: new RegExp(`'"'|${doubleQuoted}|${slashComments}`, 'g'),
    test: /#\[(?:\w+::)?(?:test|rstest|test_case)\b/g,
    skip: /#\[ignore\b|#\[cfg_attr\([^\]]*\bignore\b|#\[cfg\((?:any\(\)|false)\)\]/g,
    hollow: /#\[test\]\s*fn \w+\(\)\s*\{\s*\}/g,
  },
  {
    holdsTests: testsIn(/\.rb$/),
    inert: hashLike,
    test: /^[ \t]*(?:def test_|[xf]?(?:it|specify|scenario|test)[ (]+(?:""|\{|do\b))/gm,
    skip: /^[ \t]*(?:skip|pending|[xf](?:it|describe|context|specify|scenario))\b(?! =)|, *(?:skip:|:skip\b)/gm,
  },
  {
    holdsTests: testsIn(/\.(?:java|kt)$/),
    inert: cLike,
    test: /@(?:Parameterized|Repeated)?Test\b/g,
    skip: /@(?:Disabled\w*|Ignore)\b|\benabled *= *false|\bassumeTrue\(false/g,
  },
  {
    holdsTests: testsIn(/\.(?:sh|bash|bats)$/),
    inert: hashLike,
    test: /^[ \t]*(?:@test |(?:function )?test\w+ ?\(\))/gm,
    skip: /^[ \t]*(?:skip|startSkipping)\b|^exit 0\n+(?=.)/gm,
  },
];

export function mayHoldTests(path: string): boolean {
  return languages.some((language) => language.holdsTests(path));
}

export function censusOf(path: string, text: string): Census {
  const language = languages.find((one) => one.holdsTests(path));
  const code = language ? text.replace(language.inert, (match) => (/^["'`]/.test(match) ? '""' : '')) : '';
  const count = (pattern?: RegExp): number => (pattern && code.match(pattern)?.length) ?? 0;
  const tests = count(language?.test);
  const assertions = isTestPath(path) ? count(assertion) : 0;
  return {
    tests,
    assertions,
    bareAssertions: tests === 0 ? assertions : 0,
    skips: count(language?.skip),
    hollow: count(language?.hollow),
  };
}
