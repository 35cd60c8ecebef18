import { describeError } from '@ralphd/contracts';
import { attempt } from 'es-toolkit';
import { expect, test } from 'vitest';
import { yamlLayer } from './layer.ts';

const faultOf = (text) => describeError(attempt(() => yamlLayer('ralphd.yaml', text))[0]);

test.each([
  ['review: true\nparalel: 2', 'ralphd.yaml:2: there is no setting `paralel`. Did you mean `parallel`?'],
  ['acess:\n  hosts:\n    - a.example', 'ralphd.yaml:1: there is no setting `acess`. Did you mean `access`?'],
  ['access:\n  host: [a]', 'ralphd.yaml:2: there is no setting `access.host`. Did you mean `access.hosts`?'],
  ['MAX_ITERATIONS: 2', 'Did you mean `maxIterations`?'],
  ['openNetwork: true', 'Did you mean `access.openNetwork`?'],
  ['agents:\n  cluade: {}', 'Did you mean `agents.claude`?'],
  ['checks:\n  - name: test\n    comand: make', 'ralphd.yaml:3: there is no setting `checks.0.comand`. Did you mean'],
  ['sandbox: dokcer', 'Did you mean `docker`?'],
  ['\ntimeout: 20', 'ralphd.yaml:2: `timeout` is not valid: must be a length of time with a unit'],
  ['checks: npm test', 'Write a list, such as `[npm test]`.'],
  ['review: yes', 'Write `true` or `false`.'],
  ['access:\n  hosts: [https://a.example/path]', 'ralphd.yaml:2: `access.hosts.0` is not valid: must be a host'],
  ['access:\n  env: [KEY=value]', "must be a variable's name"],
  ['review: true\nreview: false', 'ralphd.yaml:2: Map keys must be unique'],
  ['- review', 'must hold lines of `setting: value`'],
])('%j is refused with its place and a way to mend it', (text, message) => {
  expect(faultOf(text)).toContain(message);
});

test('a file of comments, or a group with nothing in it, sets nothing', () => {
  expect(yamlLayer('ralphd.yaml', '# Title\n')).toEqual({});
  expect(yamlLayer('ralphd.yaml', '---\naccess:\n  # hosts: [a]\nreview: true\n')).toEqual({ review: true });
});
